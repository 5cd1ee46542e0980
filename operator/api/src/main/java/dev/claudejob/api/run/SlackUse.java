package dev.claudejob.api.run;

import static java.util.Objects.requireNonNullElse;

import dev.claudejob.api.job.ValidJob;
import dev.claudejob.core.Times;
import dev.claudejob.core.budget.Window;
import dev.claudejob.core.status.Phase;
import dev.claudejob.core.status.Progress;
import java.time.Duration;
import java.time.Instant;

/** How much of a run's time to wait is gone, from its status alone. */
public record SlackUse(Duration total, Duration left) {
    public static SlackUse of(ClaudeRun run, Instant now) {
        RunStatus status = run.status();
        Instant slot = run.getSpec().scheduledTime();
        Window window = ValidJob.of(run.getSpec().template()).window(run.getSpec());
        Progress progress = status.report().progress();
        Duration total = Times.elapsed(slot, window.slackEnd(Duration.ZERO));
        // While the agent works, status lags behind the time worked, which uses no slack.
        Instant asOf = status.phase() == Phase.Running
                ? requireNonNullElse(status.startTime(), slot)
                        .plus(progress.work().worked())
                        .plusSeconds(progress.retry().waitedSeconds())
                : requireNonNullElse(status.completionTime(), now);
        return new SlackUse(
                total,
                Times.elapsed(
                        Times.later(slot, asOf), window.slackEnd(progress.work().worked())));
    }

    /** From 0 to 1. */
    public double usedShare() {
        return total.isZero() ? 1 : Math.clamp(1 - (double) left.toMillis() / total.toMillis(), 0, 1);
    }
}
