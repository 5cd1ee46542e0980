package dev.claudejob.controller.cluster;

import java.time.Duration;
import java.time.Instant;

/** Notices when many runs are due at once, so that status writes can wait behind the creates. */
public final class CreateBurst {
    private static final int CREATES_IN_A_BURST = 24;
    private static final Duration LULL = Duration.ofMillis(300);

    /** However long creates keep coming, status is not left behind for longer. */
    private static final Duration LONGEST = Duration.ofSeconds(20);

    private Instant firstCreate = Instant.EPOCH;
    private Instant lastCreate = Instant.EPOCH;
    private long creates;

    public synchronized void created(Instant now) {
        if (now.isAfter(lastCreate.plus(LULL))) {
            firstCreate = now;
            creates = 0;
        }
        lastCreate = now;
        creates++;
    }

    public synchronized boolean underWay(Instant now) {
        return creates >= CREATES_IN_A_BURST
                && now.isBefore(lastCreate.plus(LULL))
                && now.isBefore(firstCreate.plus(LONGEST));
    }
}
