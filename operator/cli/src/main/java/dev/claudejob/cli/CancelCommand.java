package dev.claudejob.cli;

import dev.claudejob.api.Resource;
import dev.claudejob.api.run.ClaudeRun;
import dev.claudejob.api.suite.ClaudeSuite;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "cancel", description = "Stops a run, or all active runs of a job or a suspended suite.")
final class CancelCommand implements Runnable {
    @Parameters(paramLabel = "NAME", description = Namespace.NAME_HELP)
    String name = "";

    @Mixin
    final Output output = new Output();

    @Mixin
    final Kube kube = new Kube();

    @Override
    public void run() {
        Namespace namespace = kube.connect();
        List<ClaudeRun> runs = switch (namespace.find(name)) {
            case ClaudeRun run -> List.of(run);
            case ClaudeSuite suite
            when suite.status().underWay() && !suite.readableSpec().suspended() ->
                throw new UserError("%s would start other runs in their place; set its spec.suspend to true first"
                        .formatted(suite.name()));
            case HasMetadata owner -> namespace.runsOf((Resource<?, ?>) owner);
        };
        List<ClaudeRun> active = runs.stream().filter(run -> !run.finished()).toList();
        active.forEach(run -> namespace.patch(run, Map.of("spec", Map.of("cancel", true))));
        output.print(
                Map.of("cancelled", active.stream().map(ClaudeRun::name).toList()),
                () -> active.isEmpty()
                        ? name + " has nothing under way."
                        : active.stream()
                                .map(run -> "clauderun/" + run.name() + " cancelled")
                                .collect(Collectors.joining("\n")));
    }
}
