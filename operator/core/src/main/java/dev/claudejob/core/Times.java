package dev.claudejob.core;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Comparisons that {@link Instant} lacks, named to read well in rules. */
public final class Times {
    private Times() {}

    public static Instant earlier(Instant a, Instant b) {
        return a.isBefore(b) ? a : b;
    }

    public static Instant later(Instant a, Instant b) {
        return a.isAfter(b) ? a : b;
    }

    public static boolean reached(Instant now, Instant moment) {
        return !now.isBefore(moment);
    }

    /** Zero when {@code to} is the earlier one. */
    public static Duration elapsed(Instant from, Instant to) {
        return to.isAfter(from) ? Duration.between(from, to) : Duration.ZERO;
    }

    /** As Kubernetes shows times. */
    public static Instant wholeSeconds(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS);
    }
}
