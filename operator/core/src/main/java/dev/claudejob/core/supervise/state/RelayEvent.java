package dev.claudejob.core.supervise.state;

import dev.claudejob.core.cost.Metered;
import java.time.Duration;
import java.time.Instant;

/** What the relay has seen. Text is masked. */
public sealed interface RelayEvent {
    record Sent(Caller caller) implements RelayEvent {}

    /** A streamed request has brought nothing for so long that it counts as a wait. */
    record Silent(Caller caller, Instant triedAt, Instant since, Instant cutAt) implements RelayEvent {}

    /**
     * A reply has begun or is going on.
     *
     * @param pause how long nothing had come, if that was too long to count as work
     */
    record Heard(Caller caller, Duration pause) implements RelayEvent {}

    /**
     * @param tries how many of this caller's have failed in a row
     * @param retryAfter as the server asked, or zero
     */
    record Failed(Caller caller, Fault fault, Instant triedAt, long tries, Duration retryAfter) implements RelayEvent {}

    /** Follows every {@link Sent}, however the request ended. */
    record Closed(Caller caller) implements RelayEvent {}

    record Spent(Metered total) implements RelayEvent {}

    /** A request was not let out, because the cost limit is reached. */
    record Blocked() implements RelayEvent {}

    /** The sidecar has started again, so no request is open. */
    record Restarted() implements RelayEvent {}
}
