package dev.claudejob.e2e;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;

/**
 * Starting a pod takes seconds of a core, and a job's clock runs from when it is applied. So tests queue here, before
 * their clocks start, and not in the kubelet.
 */
final class StartQueue {
    private static final int AT_ONCE = Runtime.getRuntime().availableProcessors() + 1;
    private static final Semaphore TURNS = new Semaphore(AT_ONCE, true);

    /** A job that is not meant to start, such as an invalid one, must not keep its turn. */
    private static final Duration LONGEST_TURN = Duration.ofSeconds(45);

    private StartQueue() {}

    /** Applies something once it has its turn, which it keeps until it has got going. */
    static void start(Runnable apply, BooleanSupplier gotGoing) {
        TURNS.acquireUninterruptibly();
        Instant end = Instant.now().plus(LONGEST_TURN);
        Thread.startVirtualThread(() -> {
            while (!gotGoing.getAsBoolean() && Instant.now().isBefore(end)) {
                Cluster.sleep(Duration.ofMillis(100));
            }
            TURNS.release();
        });
        apply.run();
    }
}
