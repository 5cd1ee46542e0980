package dev.claudejob.controller.run.pod;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.claudejob.api.Lists;
import dev.claudejob.api.Names;
import dev.claudejob.api.job.GitSpec;
import dev.claudejob.api.job.JobSpec;
import dev.claudejob.api.job.TelemetrySpec;
import dev.claudejob.api.job.TranscriptSpec;
import dev.claudejob.api.job.ValidJob;
import dev.claudejob.api.run.ClaudeRun;
import dev.claudejob.api.suite.SuiteOrigin;
import dev.claudejob.controller.Settings;
import dev.claudejob.controller.cluster.Api;
import dev.claudejob.controller.run.RunDecision;
import dev.claudejob.core.Json;
import dev.claudejob.core.budget.Budget;
import dev.claudejob.core.budget.Window;
import dev.claudejob.core.status.Progress;
import dev.claudejob.core.supervise.plan.RunOptions;
import dev.claudejob.core.supervise.plan.RunPlan;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Turns a run into the plan that its sidecar follows. */
public final class Plans {
    public static final String PLAN_ANNOTATION = Names.PREFIX + "plan";
    static final String PROMPT_ANNOTATION = Names.PREFIX + "prompt";

    private Plans() {}

    public static RunPlan of(ClaudeRun run, ValidJob job, Settings settings, RunDecision.NewPod pod, Instant now) {
        JobSpec spec = job.spec();
        Window window = job.window(run.getSpec());
        Quantity memoryLimit =
                PodFactory.agentResources(spec, settings).getLimits().get("memory");
        var cli = new RunPlan.Cli(
                job.version(),
                requireNonNullElse(spec.podOptions().preinstalled(), false) ? null : settings.mirror(),
                arguments(spec),
                spec.appendSystemPrompt(),
                spec.trustsSettings(),
                memoryLimit == null ? null : memoryLimit.toString());
        Budget budget = Budget.derive(window, pod.inherited().work().worked(), now);
        return new RunPlan(
                run.getMetadata().getUid(),
                cli,
                window,
                job.limits(),
                budget,
                pod.inherited(),
                pod.resume(),
                options(run, settings, pod.inherited()));
    }

    private static RunOptions options(ClaudeRun run, Settings settings, Progress inherited) {
        JobSpec spec = run.getSpec().template();
        SuiteOrigin suite = run.getSpec().origin().suite();
        GitSpec git = spec.workspaceOptions().git();
        // A run's later pods stay at the commit of its first.
        String commit = suite == null || suite.commit() == null ? inherited.commit() : suite.commit();
        TranscriptSpec transcript = spec.transcriptOptions();
        return new RunOptions(
                settings.cache(),
                git == null ? null : new RunOptions.Git(git.url(), git.ref(), commit),
                spec.workspaceOptions().setup(),
                spec.check(),
                spec.servers(),
                spec.outputSchema() != null,
                spec.telemetry() == null ? null : attributes(run, spec.telemetry()),
                new RunOptions.Transcript(
                        transcript.logged(), transcript.claimName() == null ? null : run.name() + ".jsonl"),
                suite == null ? null : Duration.ofSeconds(suite.timeoutSeconds()));
    }

    private static Map<String, String> attributes(ClaudeRun run, TelemetrySpec telemetry) {
        Map<String, String> attributes = new TreeMap<>(requireNonNullElse(telemetry.attributes(), Map.of()));
        attributes.put("claudejob.namespace", run.namespace());
        attributes.put("claudejob.run", run.name());
        Api.owner(run).ifPresent(owner -> attributes.put("claudejob.job", owner.getName()));
        return attributes;
    }

    public static RunPlan read(Pod pod) {
        return Json.read(requireNonNull(pod.getMetadata().getAnnotations().get(PLAN_ANNOTATION)), RunPlan.class);
    }

    /** Each of ours is one word, so that no value can be taken for a flag. */
    private static List<String> arguments(JobSpec spec) {
        return Stream.of(
                        Stream.of("--permission-mode=" + spec.permissions().flag()),
                        Stream.ofNullable(spec.model()).map(model -> "--model=" + model),
                        Stream.ofNullable(spec.fallbackModel()).map(model -> "--fallback-model=" + model),
                        Lists.orEmpty(spec.allowedTools()).stream().map(tool -> "--allowedTools=" + tool),
                        Lists.orEmpty(spec.disallowedTools()).stream().map(tool -> "--disallowedTools=" + tool),
                        Stream.ofNullable(spec.outputSchema()).map(schema -> "--json-schema=" + schema),
                        Lists.orEmpty(spec.extraArgs()).stream())
                .flatMap(Function.identity())
                .toList();
    }
}
