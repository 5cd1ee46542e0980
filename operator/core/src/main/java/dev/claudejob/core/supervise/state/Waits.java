package dev.claudejob.core.supervise.state;

import static java.util.Objects.requireNonNullElse;

import dev.claudejob.core.Times;
import dev.claudejob.core.status.Reason;
import dev.claudejob.core.status.RetryStatus;
import dev.claudejob.core.supervise.plan.LaunchOrder;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The run's retries and the time that they took.
 *
 * @param latest the present outage if {@code open}, else the last one
 * @param progressed whether paid work has been done since {@code latest}
 */
public record Waits(
        Map<Reason, Long> retries, Waited waited, @Nullable Outage latest, boolean open, boolean progressed) {
    /** Time up to the latest failure. */
    public record Waited(Duration onUsageLimits, Duration onOthers) {
        Waited plus(Reason cause, Duration time) {
            return cause == Reason.UsageLimit
                    ? new Waited(onUsageLimits.plus(time), onOthers)
                    : new Waited(onUsageLimits, onOthers.plus(time));
        }

        public Duration total() {
            return onUsageLimits.plus(onOthers);
        }
    }

    static Waits inheriting(RetryStatus earlier) {
        Duration usage = Duration.ofSeconds(earlier.usageLimitWaitedSeconds());
        var waited =
                new Waited(usage, Duration.ofSeconds(earlier.waitedSeconds()).minus(usage));
        return new Waits(requireNonNullElse(earlier.byCause(), Map.of()), waited, null, false, false);
    }

    public @Nullable Outage ongoing() {
        return open ? latest : null;
    }

    public Waits failed(Outage.Failure failure) {
        Waited sofar = latest != null && open
                ? waited.plus(latest.cause(), Times.elapsed(latest.last().at(), failure.at()))
                : waited;
        Outage outage =
                latest == null || progressed ? Outage.beginning(failure, progressed) : latest.continuing(failure);
        // The sidecar's own retry counts when it is made, as it may never be.
        return new Waits(
                failure.by() == Outage.Retrier.SIDECAR ? retries : plusRetry(outage), sofar, outage, true, false);
    }

    /**
     * A reply that breaks off also shows as text, and must not earn a new grace each time.
     *
     * @param whole whether the reply is known to have moved the work on
     */
    public Waits answered(Instant at, boolean whole) {
        return new Waits(
                retries,
                waitedUntil(at),
                latest,
                false,
                progressed || whole || latest == null || latest.graceEnd() == null);
    }

    /** A heartbeat: some agent still sleeps, even if another has been answered meanwhile. */
    public Waits stillSleeping(Instant at, Instant until) {
        if (latest == null || open) {
            return this;
        }
        Outage.Failure last = latest.last();
        var resumed = new Outage.Failure(last.fault(), last.triedAt(), at, until, last.by());
        return new Waits(
                retries,
                waited,
                new Outage(resumed, latest.failures(), latest.since(), latest.graceEnd(), latest.relaunches()),
                true,
                progressed);
    }

    public Waits tryingAt(Instant time) {
        return latest == null ? this : new Waits(retries, waited, latest.withNextTry(time), open, progressed);
    }

    public Waits relaunched(LaunchOrder.Mode mode, Instant at) {
        Outage outage = ongoing();
        if (outage == null) {
            return this;
        }
        return new Waits(
                outage.last().by() == Outage.Retrier.SIDECAR && mode != LaunchOrder.Mode.UNCAPPED
                        ? plusRetry(outage)
                        : retries,
                waited,
                outage.relaunched(mode, at),
                true,
                progressed);
    }

    /** Includes the sleep under way, but not the try after it, which may be succeeding. */
    public Waited waitedUntil(Instant now) {
        Outage outage = ongoing();
        return outage == null
                ? waited
                : waited.plus(
                        outage.cause(),
                        Times.elapsed(
                                outage.last().at(),
                                Times.earlier(now, outage.last().nextTry())));
    }

    public RetryStatus status(Instant now, @Nullable Instant nextAttemptTime) {
        Waited sofar = waitedUntil(now);
        long httpStatus = latest == null ? 0 : latest.last().fault().status();
        return new RetryStatus(
                retries.values().stream().mapToLong(Long::longValue).sum(),
                sofar.total().toSeconds(),
                sofar.onUsageLimits().toSeconds(),
                retries.isEmpty() ? null : retries,
                latest == null ? null : latest.cause(),
                httpStatus == 0 ? null : httpStatus,
                latest == null ? null : latest.failures(),
                nextAttemptTime);
    }

    private Map<Reason, Long> plusRetry(Outage outage) {
        Map<Reason, Long> counted = new TreeMap<>(retries);
        counted.merge(outage.cause(), 1L, Long::sum);
        return counted;
    }
}
