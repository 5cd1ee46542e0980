package dev.claudejob.controller.cluster;

import java.time.Duration;

/** Nothing is wrong, but the reconcile is to be done again, from a new snapshot. */
public final class RetryLater extends RuntimeException {
    private final Duration delay;

    public RetryLater(Duration delay) {
        super(null, null, false, false);
        this.delay = delay;
    }

    /** The snapshot is out of date, and the cache needs a moment to catch up. */
    public static RetryLater stale() {
        return new RetryLater(Duration.ofMillis(200));
    }

    public Duration delay() {
        return delay;
    }
}
