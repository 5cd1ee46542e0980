package dev.claudejob.core.budget;

import dev.claudejob.core.Times;
import java.time.Duration;
import java.time.Instant;

/**
 * The time that a run has.
 *
 * @param deadline the enforced one, which includes {@code allowLate}
 */
public record Window(Instant deadline, Duration expectedDuration) {
    /** Long enough to stop a CLI that ignores signals, and to record the outcome. */
    private static final Duration STOP_MARGIN = Duration.ofSeconds(5);

    /** A pod takes time to start, so a run with no slack at all must still be let in. */
    private static final Duration START_TOLERANCE = Duration.ofSeconds(60);

    /** When the remaining work must begin in order to end by the deadline. */
    public Instant slackEnd(Duration worked) {
        return Times.earlier(deadline, deadline.minus(expectedDuration).plus(worked));
    }

    public Duration slack(Duration worked, Instant now) {
        return Duration.between(now, slackEnd(worked));
    }

    public Instant stopTime() {
        return deadline.minus(STOP_MARGIN);
    }

    /** After this the CLI is not started. Once a run has begun, any time that is left is worth using. */
    public Instant latestStart(boolean begun) {
        return begun
                ? stopTime()
                : Times.earlier(stopTime(), slackEnd(Duration.ZERO).plus(START_TOLERANCE));
    }
}
