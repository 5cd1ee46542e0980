package dev.claudejob.core.schedule;

import dev.claudejob.core.BadValueException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One of a cron line's five columns. */
enum CronField {
    MINUTE("minute", 0, 59, ""),
    HOUR("hour", 0, 23, ""),
    DAY("day of month", 1, 31, ""),
    MONTH("month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    WEEKDAY("day of week", 0, 7, "sun mon tue wed thu fri sat");

    private static final Pattern RANGE = Pattern.compile("(?:[*?]|(\\w+)(?:-(\\w+))?)(?:/(\\d{1,9}))?");

    private final String label;
    private final int min;
    private final int max;
    private final String names;

    CronField(String label, int min, int max, String names) {
        this.label = label;
        this.min = min;
        this.max = max;
        this.names = names;
    }

    /** @param wildcard whether the column is unrestricted, which decides how the two day columns combine */
    record Values(long bits, boolean wildcard) {
        boolean contains(int value) {
            return (bits >> value & 1) == 1;
        }
    }

    Values parse(String column) {
        long bits = 0;
        boolean wildcard = false;
        for (String item : column.split(",", -1)) {
            Matcher range = RANGE.matcher(item);
            if (!range.matches()) {
                throw bad(item);
            }
            String from = range.group(1);
            String to = range.group(2);
            String stepText = range.group(3);
            int step = stepText == null ? 1 : Integer.parseInt(stepText);
            int first = from == null ? min : value(from);
            // An open range stops at Saturday, as in CronJob: 1/2 must not reach 7 and so Sunday.
            int openEnd = this == WEEKDAY ? Math.max(first, 6) : max;
            int last = to != null ? value(to) : from == null || stepText != null ? openEnd : first;
            if (step == 0 || first > last) {
                throw bad(item);
            }
            for (int value = first; value <= last; value += step) {
                bits |= 1L << (this == WEEKDAY ? value % 7 : value);
            }
            wildcard |= from == null && step == 1;
        }
        return new Values(bits, wildcard);
    }

    private int value(String text) {
        int named = List.of(names.split(" ")).indexOf(text.toLowerCase(Locale.ROOT));
        int value = named >= 0 ? min + named : text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
        if (value < min || value > max) {
            throw bad(text);
        }
        return value;
    }

    private BadValueException bad(String text) {
        return new BadValueException(
                text,
                "is not a valid %s; use %d-%d%s, *, a list, a rising range or a step such as */2"
                        .formatted(label, min, max, names.isEmpty() ? "" : ", a three-letter name"));
    }
}
