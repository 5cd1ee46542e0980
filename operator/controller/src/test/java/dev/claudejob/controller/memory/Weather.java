package dev.claudejob.controller.memory;

import java.time.Duration;

/** How badly the cluster treats the operator. A calm one has small, fixed delays and no faults. */
public class Weather {
    public enum Fate {
        SUCCEEDS,
        FAILS,
        /** The write is made, but its answer is lost. */
        TIMES_OUT,
        /** The operator dies just after the write. */
        KILLS
    }

    public Duration watchLag() {
        return Duration.ofMillis(5);
    }

    public Duration queueLag() {
        return Duration.ofMillis(1);
    }

    public Fate ofWrite() {
        return Fate.SUCCEEDS;
    }

    /** Whether the caches get their objects through JSON, as real ones do, which is slow. */
    public boolean throughJson() {
        return true;
    }
}
