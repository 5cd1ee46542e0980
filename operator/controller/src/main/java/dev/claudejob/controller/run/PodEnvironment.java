package dev.claudejob.controller.run;

import dev.claudejob.api.JobSpec;
import dev.claudejob.api.Lists;
import dev.claudejob.core.supervise.PodLayout;
import dev.claudejob.core.supervise.RunPlan;
import io.fabric8.kubernetes.api.model.EnvFromSource;
import io.fabric8.kubernetes.api.model.EnvFromSourceBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The environment variables of a run's two containers. */
final class PodEnvironment {
    /** A job's env overrides these. */
    private static final Map<String, String> DEFAULTS = Map.of(
            "HOME", PodLayout.HOME,
            "DISABLE_UPDATES", "1",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1",
            // A background subagent reports no retries, and is killed ten minutes after the last turn.
            "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS", "1",
            "CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD", "1");

    private PodEnvironment() {}

    static List<EnvVar> agent(JobSpec spec, RunPlan plan) {
        List<EnvVar> own = Lists.orEmpty(spec.env());
        Map<String, String> ours = new TreeMap<>(DEFAULTS);
        own.forEach(variable -> ours.remove(variable.getName()));
        ours.putAll(plan.budget().variables());
        // Under .claude, which the CLI keeps the agent's editing tools out of.
        ours.put(
                "CLAUDE_CONFIG_DIR",
                spec.claimName() == null
                        ? PodLayout.HOME + "/.claude"
                        : PodLayout.WORKSPACE + "/.claude/claudejob-" + plan.sessionId());
        return Stream.concat(
                        ours.entrySet().stream()
                                .map(variable -> new EnvVar(variable.getKey(), variable.getValue(), null)),
                        own.stream())
                .toList();
    }

    static List<EnvFromSource> credentials(JobSpec spec, @Nullable String prefix) {
        return Stream.ofNullable(spec.credentialsSecret())
                .map(name -> new EnvFromSourceBuilder()
                        .withPrefix(prefix)
                        .withNewSecretRef()
                        .withName(name)
                        .endSecretRef()
                        .build())
                .toList();
    }

    static List<EnvVar> secretsToMask(JobSpec spec) {
        List<EnvVar> copies = new ArrayList<>();
        for (EnvVar variable : Lists.orEmpty(spec.env())) {
            if (variable.getValueFrom() != null && variable.getValueFrom().getSecretKeyRef() != null) {
                copies.add(
                        new EnvVar(PodLayout.SECRET_PREFIX + "_ENV_" + copies.size(), null, variable.getValueFrom()));
            }
        }
        return copies;
    }
}
