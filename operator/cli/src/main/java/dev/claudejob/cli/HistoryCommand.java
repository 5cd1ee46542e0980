package dev.claudejob.cli;

import static java.util.Objects.requireNonNullElse;

import dev.claudejob.api.Fields;
import dev.claudejob.api.Lists;
import dev.claudejob.api.Resource;
import dev.claudejob.api.run.ClaudeRun;
import dev.claudejob.api.run.RunStatus;
import dev.claudejob.api.run.Transition;
import dev.claudejob.core.Times;
import dev.claudejob.core.schedule.GoDuration;
import dev.claudejob.core.status.Phase;
import dev.claudejob.core.status.RetryStatus;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "history", description = "Lists the kept runs of a job or a suite, with a timeline of each.")
final class HistoryCommand implements Runnable {
    private static final int WIDTH = 40;

    @Parameters(paramLabel = "NAME", description = Namespace.NAME_HELP)
    String name = "";

    @Mixin
    final Output output = new Output();

    @Mixin
    final Kube kube = new Kube();

    @Override
    public void run() {
        Namespace namespace = kube.connect();
        HasMetadata found = namespace.find(name);
        List<ClaudeRun> runs = found instanceof ClaudeRun run ? List.of(run) : namespace.runsOf((Resource<?, ?>) found);
        output.print(
                runs.stream().map(ClaudeRun::status).toList(),
                () -> runs.isEmpty() ? name + " has no runs." : render(runs, Instant.now()));
    }

    static String render(List<ClaudeRun> runs, Instant now) {
        Duration longest = runs.stream()
                .map(run -> Times.elapsed(run.getSpec().scheduledTime(), end(run, now)))
                .max(Comparator.naturalOrder())
                .orElseThrow();
        Duration step = Duration.ofMillis(Math.max(1, Math.ceilDiv(longest.toMillis(), WIDTH)));
        ZoneId zone = Fields.zone(runs.getLast().getSpec().template().timeZone());
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("RUN", "SLOT (" + zone + ")", "OUTCOME", "WORKED", "WAITED", "RETRIES", "COST", "TIMELINE"));
        for (ClaudeRun run : runs) {
            RunStatus status = run.status();
            RetryStatus retry = status.report().progress().retry();
            rows.add(List.of(
                    run.name(),
                    Screen.time(run.getSpec().scheduledTime(), zone),
                    status.phase() + "/" + status.reason(),
                    Screen.seconds(status.workedSeconds()),
                    Screen.seconds(retry.waitedSeconds()),
                    Long.toString(retry.count()),
                    Screen.cost(status.costUSD()),
                    timeline(run, step, now)));
        }
        return Screen.table(rows)
                + "\n· pending   █ working   ░ waiting   From each slot; the longest is %s."
                        .formatted(GoDuration.format(longest));
    }

    /** Each column shows the phase that took most of its time. */
    private static String timeline(ClaudeRun run, Duration step, Instant now) {
        List<Transition> changes =
                new ArrayList<>(List.of(new Transition(run.getSpec().scheduledTime(), Phase.Pending)));
        changes.addAll(Lists.orEmpty(run.status().timeline()));
        if (changes.size() == 1 && run.finished()) {
            return "not recorded";
        }
        changes.add(new Transition(end(run, now), Phase.Succeeded));
        var line = new StringBuilder();
        for (Instant from = run.getSpec().scheduledTime(); from.isBefore(end(run, now)); from = from.plus(step)) {
            Map<Phase, Duration> spent = new EnumMap<>(Phase.class);
            for (int i = 0; i + 1 < changes.size(); i++) {
                spent.merge(
                        changes.get(i).phase(),
                        Times.elapsed(
                                Times.later(from, changes.get(i).time()),
                                Times.earlier(
                                        from.plus(step), changes.get(i + 1).time())),
                        Duration::plus);
            }
            line.append(
                    switch (Collections.max(spent.entrySet(), Map.Entry.comparingByValue())
                            .getKey()) {
                        case Running -> '█';
                        case Waiting -> '░';
                        default -> '·';
                    });
        }
        return line.toString();
    }

    private static Instant end(ClaudeRun run, Instant now) {
        return requireNonNullElse(run.status().completionTime(), now);
    }
}
