package dev.claudejob.core.supervise.state;

import dev.claudejob.core.CliVersion;
import dev.claudejob.core.Times;
import dev.claudejob.core.budget.Backoff;
import dev.claudejob.core.status.Reason;
import dev.claudejob.core.stream.ApiError;
import dev.claudejob.core.stream.StreamEvent;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One failed try.
 *
 * @param status the HTTP status, or 0 without a response
 * @param notBefore the earliest that a usage limit can end; later than a reset that is not known
 * @param paced whether the server said how long to wait
 */
public record Fault(
        Reason cause,
        long status,
        @Nullable Instant resetsAt,
        @Nullable Instant notBefore,
        boolean paced,
        String detail) {
    public static Fault of(Reason cause, String detail) {
        return new Fault(cause, 0, null, null, false, detail);
    }

    public static Fault of(ApiError error) {
        Instant resetsAt = error.rejection().resetsAt();
        return new Fault(error.cause(), error.status(), resetsAt, resetsAt, false, error.text());
    }

    /**
     * With an API key, older releases show a usage limit only as an oddly long sleep after a 429. A retry-after header
     * gives one too, but on those releases in whole seconds.
     *
     * @param cutByCap whether the CLI's cap, not the server, set the length of this sleep
     */
    public static Fault of(StreamEvent.Retry retry, ApiError error, CliVersion version, boolean cutByCap, Instant at) {
        Fault plain = of(error);
        Duration delay = retry.delay();
        if (plain.cause != Reason.RateLimited || !Backoff.exceededBy(delay, retry.attempt())) {
            return plain;
        }
        Instant end = at.plus(delay);
        if (!cutByCap && delay.equals(Backoff.LONGEST_SLEEP)) {
            return new Fault(Reason.UsageLimit, plain.status, null, end, true, "");
        }
        if (!cutByCap && !version.labelsUsageWaits() && delay.toMillisPart() != 0) {
            Instant reset = Times.wholeSeconds(end);
            return new Fault(Reason.UsageLimit, plain.status, reset, reset, true, "");
        }
        return new Fault(Reason.RateLimited, plain.status, null, null, true, "");
    }

    /** A run that is under way fails its set-up only for an MCP server that is down, which waiting can mend. */
    public boolean needsPerson() {
        return cause.needsPerson() && cause != Reason.SetupFailed;
    }
}
