package dev.claudejob.controller.notify;

import dev.claudejob.core.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** When one webhook may be sent a message, whichever job's it is. */
final class Turns {
    private final Duration pace;
    private Instant nextFree = Instant.EPOCH;
    private Instant notBefore = Instant.EPOCH;

    Turns(Duration pace) {
        this.pace = pace;
    }

    /** Gives each message a time of its own, so that many do not all wake for every turn. */
    synchronized Instant book(Instant earliest) {
        Instant turn = Times.later(earliest, Times.later(nextFree, notBefore));
        nextFree = turn.plus(pace);
        return turn;
    }

    /** @return empty if the message may go now, else its new turn */
    synchronized Optional<Instant> take(Instant now) {
        if (now.isBefore(notBefore)) {
            // The message before it was a little late, or else the webhook has asked for a pause.
            return Optional.of(notBefore.isAfter(now.plus(pace)) ? book(now) : notBefore);
        }
        notBefore = now.plus(pace);
        return Optional.empty();
    }

    /** The pace counts from the answer too, as a request can be slow to arrive. */
    synchronized void answered(Instant now, Duration retryAfter) {
        notBefore = Times.later(notBefore, Times.later(now.plus(pace), now.plus(retryAfter)));
    }
}
