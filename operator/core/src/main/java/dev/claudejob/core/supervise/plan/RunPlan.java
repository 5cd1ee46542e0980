package dev.claudejob.core.supervise.plan;

import static java.util.Objects.requireNonNullElse;

import dev.claudejob.core.CliVersion;
import dev.claudejob.core.budget.Budget;
import dev.claudejob.core.budget.Window;
import dev.claudejob.core.status.Progress;
import dev.claudejob.core.status.Reason;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that the operator tells a pod, apart from the prompt.
 *
 * @param budget as derived when the pod was created
 * @param inherited the totals of the run's earlier pods
 * @param resume whether an earlier pod's conversation must be continued
 */
public record RunPlan(
        String sessionId,
        Cli cli,
        Window window,
        Limits limits,
        Budget budget,
        Progress inherited,
        boolean resume,
        RunOptions options) {
    /** A pod of an earlier release has no options. */
    public RunPlan {
        options = requireNonNullElse(options, RunOptions.NONE);
    }

    /**
     * @param mirror where to download it; null when the image has its own
     * @param arguments the job's own flags
     * @param memoryLimit the agent container's, to name it in a message
     */
    public record Cli(
            CliVersion version,
            @Nullable URI mirror,
            List<String> arguments,
            @Nullable String appendSystemPrompt,
            boolean trustSettings,
            @Nullable String memoryLimit) {}

    public record Limits(
            @Nullable Duration maxOverloadWait,
            @Nullable Duration maxUsageLimitWait,
            long maxAttempts,
            @Nullable Double maxCostUSD,
            @Nullable Long maxTurns,
            Duration idleTimeout,
            List<Reason> tolerated) {
        public static final Limits DEFAULT = new Limits(null, null, 10, null, null, Duration.ofMinutes(15), List.of());
    }
}
