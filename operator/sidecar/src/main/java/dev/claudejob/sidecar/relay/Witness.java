package dev.claudejob.sidecar.relay;

import dev.claudejob.core.supervise.state.Caller;
import dev.claudejob.core.supervise.state.Fault;
import dev.claudejob.core.supervise.state.RelayEvent;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;

/** Carries what the relay's threads see to the sidecar's loop. */
public final class Witness {
    /** The launcher kills a CLI within this long. */
    private static final Duration LONGEST_HOLD = Duration.ofSeconds(5);

    private static final int MAX_CALLERS = 1000;

    private record Sighting(RelayEvent event, Instant at) {}

    private final InstantSource clock;
    private final Runnable wake;
    private final Queue<Sighting> unread = new ArrayDeque<>();
    private final Map<Caller, Long> streaks = new HashMap<>();
    private final Set<Caller> stalled = new HashSet<>();
    private long told;
    private long heeded;
    private boolean interrupting;

    public Witness(InstantSource clock, Runnable wake) {
        this.clock = clock;
        this.wake = wake;
    }

    public synchronized void tell(RelayEvent event) {
        unread.add(new Sighting(event, clock.instant()));
        told++;
        wake.run();
    }

    public synchronized void drain(BiConsumer<RelayEvent, Instant> listener) {
        for (Sighting sighting = unread.poll(); sighting != null; sighting = unread.poll()) {
            listener.accept(sighting.event, sighting.at);
        }
    }

    /** The loop has acted on all that it has drained. */
    public synchronized void heeded(boolean nowInterrupting) {
        heeded = told - unread.size();
        interrupting = nowInterrupting;
        if (interrupting) {
            streaks.clear();
        }
        notifyAll();
    }

    Instant now() {
        return clock.instant();
    }

    /**
     * Returns when the CLI may learn of the failure. One that is stopped for it never does, since a subagent that has
     * given up can no longer be continued.
     */
    synchronized void failed(Caller caller, Fault fault, Instant triedAt, Duration retryAfter) {
        if (streaks.size() >= MAX_CALLERS) {
            streaks.clear();
            stalled.clear();
        }

        tell(new RelayEvent.Failed(caller, fault, triedAt, streaks.merge(caller, 1L, Long::sum), retryAfter));
        long number = told;
        long giveUp = System.nanoTime() + LONGEST_HOLD.toNanos();
        try {
            while ((heeded < number || interrupting) && giveUp - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, giveUp - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    synchronized void streamStalled(Caller caller) {
        stalled.add(caller);
    }

    synchronized void succeeded(Caller caller) {
        streaks.remove(caller);
        stalled.remove(caller);
    }

    /** True for the one request that comes after a stalled stream. */
    synchronized boolean followsStall(Caller caller) {
        return stalled.remove(caller);
    }
}
