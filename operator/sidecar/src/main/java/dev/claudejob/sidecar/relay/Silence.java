package dev.claudejob.sidecar.relay;

import dev.claudejob.core.Times;
import dev.claudejob.core.supervise.state.Fault;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Watches one request while nothing comes: says when that has become a wait, and cuts it when it has lasted too long. */
final class Silence implements AutoCloseable {
    private static final Duration LOOK = Duration.ofMillis(500);
    private static final Duration SHOWN_AFTER = Duration.ofSeconds(45);
    private static final Duration CUT_AFTER = Duration.ofMinutes(3);

    /** A shorter pause is the model's ordinary latency. */
    private static final Duration NO_WORK = Duration.ofSeconds(10);

    private static final ScheduledExecutorService TIMER = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().name("silence").factory());

    interface Watched {
        /** A reply that is not streamed is silent until it is whole. */
        boolean streamed();

        boolean abandoned();

        void silent(Instant since, Instant cutAt);

        void heard(Duration pause);

        void cut();
    }

    private final Watched request;
    private final Witness witness;
    private final Duration cutAfter;
    private final Future<?> looking;
    private Instant since;
    private Instant toldAt = Instant.MIN;
    private boolean shown;
    private boolean stalled;
    private boolean abandoned;
    private boolean closed;

    Silence(Watched request, Witness witness, Duration idleTimeout) {
        this.request = request;
        this.witness = witness;
        this.cutAfter = Collections.min(List.of(CUT_AFTER, idleTimeout));
        this.since = witness.now();
        this.looking =
                TIMER.scheduleWithFixedDelay(this::look, LOOK.toMillis(), LOOK.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** An upload that moves is no silence, nor yet an answer. */
    synchronized void sending() {
        since = shown ? since : witness.now();
    }

    /** @param progress false for a ping, which is no stall but must not hide a hang */
    synchronized void heard(boolean progress) {
        Instant now = witness.now();
        Duration pause = Times.elapsed(since, now);
        boolean noWork = shown || (pause.compareTo(NO_WORK) >= 0 && request.streamed());
        if (noWork || (progress && Times.reached(now, toldAt.plus(cutAfter.dividedBy(10))))) {
            request.heard(noWork ? pause : Duration.ZERO);
            toldAt = now;
        }
        since = now;
        shown = false;
    }

    synchronized Optional<Fault> stall() {
        return stalled ? Optional.of(Fault.stalledSince(since)) : Optional.empty();
    }

    synchronized boolean abandoned() {
        return abandoned;
    }

    /** Once this returns, nothing reads from the client's connection but its own thread. */
    @Override
    public synchronized void close() {
        closed = true;
        looking.cancel(false);
    }

    private synchronized void look() {
        Duration quiet = Times.elapsed(since, witness.now());
        if (closed || stalled || abandoned || quiet.compareTo(LOOK) < 0) {
            return;
        }
        abandoned = request.abandoned();
        stalled = !abandoned && request.streamed() && quiet.compareTo(cutAfter) >= 0;
        if (abandoned || stalled) {
            request.cut();
        } else if (!shown
                && request.streamed()
                && quiet.compareTo(Collections.min(List.of(SHOWN_AFTER, cutAfter.dividedBy(2)))) >= 0) {
            shown = true;
            request.silent(since, since.plus(cutAfter));
        }
    }
}
