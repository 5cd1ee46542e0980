package dev.claudejob.core.budget;

import java.time.Duration;

/** The CLI's own retry sleeps, as measured. */
public final class Backoff {
    /** The CLI never sleeps longer at once, however distant a reset is. */
    public static final Duration LONGEST_SLEEP = Duration.ofHours(6);

    private static final long WORST_FIRST_SLEEP_MS = 625;
    private static final long WORST_ERROR_SLEEP_MS = 40_000;
    private static final long WORST_CAPACITY_SLEEP_MS = 375_000;

    private Backoff() {}

    /** The most retries after server errors whose sleeps fit in the given time at full jitter. */
    public static long retriesWithin(Duration time) {
        long leftMs = Math.max(0, time.toMillis());
        long retries = 0;
        for (long sleepMs = WORST_FIRST_SLEEP_MS; sleepMs < WORST_ERROR_SLEEP_MS; sleepMs *= 2) {
            if (sleepMs > leftMs) {
                return retries;
            }
            leftMs -= sleepMs;
            retries++;
        }
        return retries + leftMs / WORST_ERROR_SLEEP_MS;
    }

    /** The longest that the CLI sleeps of its own accord after so many failures in a row. */
    public static Duration worstSleep(long failures, long status) {
        long capMs = status == 429 || status == 529 ? WORST_CAPACITY_SLEEP_MS : WORST_ERROR_SLEEP_MS;
        return Duration.ofMillis(Math.min(WORST_FIRST_SLEEP_MS << Math.clamp(failures - 1, 0, 20), capMs));
    }
}
