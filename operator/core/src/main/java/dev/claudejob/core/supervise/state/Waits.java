package dev.claudejob.core.supervise.state;

import static java.util.Objects.requireNonNullElse;

import dev.claudejob.core.Times;
import dev.claudejob.core.status.Reason;
import dev.claudejob.core.status.RetryStatus;
import dev.claudejob.core.supervise.plan.LaunchOrder;
import dev.claudejob.core.supervise.state.Outage.Failure;
import dev.claudejob.core.supervise.state.Outage.Retrier;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The run's retries and the time that they took.
 *
 * @param waiting the latest failure of each caller that has not been answered since
 * @param latest the present outage while any caller is waiting, else the last one
 * @param progressed whether paid work has been done since {@code latest}
 */
public record Waits(
        Map<Reason, Long> retries,
        Waited waited,
        List<Failure> waiting,
        @Nullable Outage latest,
        boolean progressed) {
    /** The agent can make up callers. */
    private static final int MAX_WAITING = 64;

    /** What needs a person ends the run soonest. Otherwise the longest sleep is the one that may have to be cut short. */
    private static final Comparator<Failure> URGENCY = Comparator.comparing(
                    (Failure failure) -> failure.fault().needsPerson())
            .thenComparing(Failure::nextTry);

    static Waits inheriting(RetryStatus earlier) {
        Duration usage = Duration.ofSeconds(earlier.usageLimitWaitedSeconds());
        var waited =
                new Waited(usage, Duration.ofSeconds(earlier.waitedSeconds()).minus(usage), Instant.EPOCH);
        return new Waits(requireNonNullElse(earlier.byCause(), Map.of()), waited, List.of(), null, false);
    }

    public boolean open() {
        return !waiting.isEmpty();
    }

    public @Nullable Outage ongoing() {
        return open() ? latest : null;
    }

    public Optional<Failure> of(Caller caller) {
        return waiting.stream()
                .filter(failure -> failure.caller().equals(caller))
                .findFirst();
    }

    /** One try can be told of twice: as a stall and then as cut, or by the relay and then as the CLI gives up. */
    public Waits failed(Failure failure) {
        Optional<Failure> sameTry = of(failure.caller())
                .filter(told ->
                        !told.caller().equals(Caller.UNSEEN) && told.triedAt().equals(failure.triedAt()));
        // Another's retry counts when it is made, as it may never be.
        long moreRetries = (failure.by() == Retrier.CLI ? 1L : 0L)
                - (sameTry.filter(told -> told.by() == Retrier.CLI).isPresent() ? 1 : 0);
        // Once the CLI has ended, its agents wait no more.
        List<Failure> all = failure.by() == Retrier.SIDECAR ? List.of(failure) : replacing(failure);
        Outage outage = latest == null || (progressed && !open())
                ? Outage.beginning(failure, progressed)
                : latest.ledBy(Collections.max(all, URGENCY), sameTry.isPresent() ? 0 : 1);
        return new Waits(plus(failure.fault().cause(), moreRetries), waitedThrough(failure.at()), all, outage, false);
    }

    /** The caller's next try is now known, or is being made. */
    public Waits trying(Caller caller, Instant time) {
        Failure failure = of(caller).orElse(null);
        if (failure == null) {
            return this;
        }
        Waits next = among(
                replacing(new Failure(caller, failure.fault(), failure.triedAt(), failure.at(), time, Retrier.CLI)),
                waited);
        // The CLI may give up on a stalled request before the relay cuts it.
        return new Waits(
                plus(failure.fault().cause(), failure.by() == Retrier.CLI ? 0 : 1),
                waited,
                next.waiting,
                next.latest,
                progressed);
    }

    /** These callers wait no more. The outage goes on for as long as another does. */
    public Waits released(Predicate<Caller> which, Instant at) {
        List<Failure> rest = waiting.stream()
                .filter(failure -> !which.test(failure.caller()))
                .toList();
        return rest.size() == waiting.size() ? this : among(rest, rest.isEmpty() ? waitedUntil(at) : waitedThrough(at));
    }

    /**
     * A reply that breaks off also shows as text, and must not earn a new grace each time.
     *
     * @param whole whether the reply is known to have moved the work on
     */
    public Waits answered(Instant at, boolean whole) {
        Waits next = released(Caller.UNSEEN::equals, at);
        boolean movedOn = !next.open() && (whole || latest == null || latest.graceEnd() == null);
        return new Waits(retries, next.waited, next.waiting, next.latest, progressed || movedOn);
    }

    /** A heartbeat: some agent still sleeps, even if another has been answered meanwhile. */
    public Waits stillSleeping(Instant at, Instant until) {
        if (latest == null || open()) {
            return this;
        }
        Failure last = latest.last();
        return among(
                List.of(new Failure(Caller.UNSEEN, last.fault(), last.triedAt(), at, until, last.by())),
                waited.skipTo(at));
    }

    /** The CLI has been stopped so that the next try is made now. */
    public Waits cutShort(Instant at) {
        Outage outage = ongoing();
        return outage == null ? this : among(List.of(outage.last().withNextTry(at)), waited);
    }

    /** Other credentials have an outage of their own, with its own grace. */
    public Waits leftBehind(Instant at) {
        return new Waits(retries, waitedUntil(at), List.of(), latest, true);
    }

    public Waits relaunched(LaunchOrder.Mode mode, Instant at) {
        Outage outage = ongoing();
        if (outage == null) {
            return this;
        }
        Failure last = outage.last();
        // Any agent of the new process ends this wait by being answered.
        var resumed = new Failure(Caller.UNSEEN, last.fault(), last.triedAt(), last.at(), at, last.by());
        return new Waits(
                plus(outage.cause(), last.by() == Retrier.CLI ? 0 : 1),
                waited,
                List.of(resumed),
                outage.relaunched(mode, at),
                progressed);
    }

    /** Includes the sleep under way, but not the try after it, which may be succeeding. */
    public Waited waitedUntil(Instant now) {
        Outage outage = ongoing();
        return outage == null
                ? waited
                : waitedThrough(Times.earlier(now, outage.last().nextTry()));
    }

    public RetryStatus status(Waited sofar, @Nullable Instant nextAttemptTime) {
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

    private Waited waitedThrough(Instant time) {
        Outage outage = ongoing();
        return outage == null ? waited.skipTo(time) : waited.through(time, outage.cause());
    }

    private Waits among(List<Failure> failures, Waited sofar) {
        Outage outage =
                latest == null || failures.isEmpty() ? latest : latest.ledBy(Collections.max(failures, URGENCY), 0);
        return new Waits(retries, sofar, failures, outage, progressed);
    }

    /** What the relay has seen also supersedes what only the CLI had told. */
    private List<Failure> replacing(Failure failure) {
        return Stream.concat(
                        Stream.of(failure),
                        waiting.stream()
                                .filter(other -> !other.caller().equals(failure.caller())
                                        && !other.caller().equals(Caller.UNSEEN)))
                .limit(MAX_WAITING)
                .toList();
    }

    private Map<Reason, Long> plus(Reason cause, long count) {
        Map<Reason, Long> counted = new TreeMap<>(retries);
        counted.merge(cause, count, Long::sum);
        counted.values().removeIf(total -> total <= 0);
        return counted;
    }
}
