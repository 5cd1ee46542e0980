package dev.claudejob.core.schedule;

import dev.claudejob.core.BadValueException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as Kubernetes users write them: {@code 90m}, {@code 1h30m}, {@code 1.5h}. */
public final class GoDuration {
    public static final Duration MAX = Duration.ofDays(366);

    private static final int MAX_LENGTH = 64;
    private static final Pattern TERM = Pattern.compile("(\\d+\\.?\\d*|\\.\\d+)(ns|us|µs|ms|s|m|h)");
    private static final String FIX = "write a number with a unit of s, m or h, such as 90m or 1h30m";

    private GoDuration() {}

    public static Duration parse(String text) {
        if (text.isEmpty() || text.length() > MAX_LENGTH) {
            throw new BadValueException(text, "is not a duration; " + FIX);
        }
        Matcher term = TERM.matcher(text);
        BigDecimal nanos = BigDecimal.ZERO;
        for (int position = 0; position < text.length(); position = term.end()) {
            if (!term.region(position, text.length()).lookingAt()) {
                throw new BadValueException(text, "is not a duration; " + FIX);
            }
            nanos = nanos.add(new BigDecimal(term.group(1)).multiply(BigDecimal.valueOf(nanosPer(term.group(2)))));
        }
        if (nanos.compareTo(BigDecimal.valueOf(MAX.toNanos())) > 0) {
            throw new BadValueException(text, "is too long; use at most " + format(MAX));
        }
        return Duration.ofNanos(nanos.longValue());
    }

    public static Duration parsePositive(String text) {
        Duration duration = parse(text);
        if (duration.toSeconds() < 1) {
            throw new BadValueException(text, "is too short; use at least 1s");
        }
        return duration;
    }

    /** To the second, which is as fine as any message needs. */
    public static String format(Duration duration) {
        String text = part(duration.toHours(), "h")
                + part(duration.toMinutesPart(), "m")
                + part(duration.toSecondsPart(), "s");
        return text.isEmpty() ? "0s" : text;
    }

    private static String part(long amount, String unit) {
        return amount > 0 ? amount + unit : "";
    }

    private static long nanosPer(String unit) {
        return switch (unit) {
            case "h" -> 3_600_000_000_000L;
            case "m" -> 60_000_000_000L;
            case "s" -> 1_000_000_000L;
            case "ms" -> 1_000_000L;
            case "ns" -> 1L;
            default -> 1_000L;
        };
    }
}
