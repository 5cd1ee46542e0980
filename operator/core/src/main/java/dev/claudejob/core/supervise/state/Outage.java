package dev.claudejob.core.supervise.state;

import dev.claudejob.core.status.Reason;
import dev.claudejob.core.supervise.plan.LaunchOrder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Failed tries with no real progress between them.
 *
 * @param last the failure that decides what happens next
 * @param since when the present cause first showed
 * @param graceEnd until when it is retried whatever the slack, if it followed paid work
 * @param relaunches the modes in which the CLI has been launched again during it
 */
public record Outage(
        Failure last,
        long failures,
        Instant since,
        @Nullable Instant graceEnd,
        List<LaunchOrder.Mode> relaunches) {
    private static final Duration GRACE = Duration.ofSeconds(30);
    private static final int RELAUNCHES_REMEMBERED = 16;

    /**
     * @param triedAt when the failed try began
     * @param by who will bring the next try about
     */
    public record Failure(Caller caller, Fault fault, Instant triedAt, Instant at, Instant nextTry, Retrier by) {
        Failure withNextTry(Instant time) {
            return new Failure(caller, fault, triedAt, at, time, by);
        }
    }

    public enum Retrier {
        CLI,
        /** By cutting a request that has stalled. */
        RELAY,
        /** By launching the CLI again. */
        SIDECAR
    }

    static Outage beginning(Failure failure, boolean afterPaidWork) {
        return new Outage(failure, 1, failure.at, afterPaidWork ? failure.at.plus(GRACE) : null, List.of());
    }

    Outage ledBy(Failure failure, long moreFailures) {
        return new Outage(
                failure,
                failures + moreFailures,
                failure.fault.cause() == cause() ? since : failure.at,
                graceEnd,
                relaunches);
    }

    Outage relaunched(LaunchOrder.Mode mode, Instant at) {
        boolean remember = relaunches.size() < RELAUNCHES_REMEMBERED || !relaunches.contains(mode);
        return new Outage(
                last.withNextTry(at),
                failures,
                since,
                graceEnd,
                remember ? Stream.concat(relaunches.stream(), Stream.of(mode)).toList() : relaunches);
    }

    public boolean needsPerson() {
        return last.fault.needsPerson();
    }

    public Reason cause() {
        return last.fault.cause();
    }
}
