package dev.claudejob.core.schedule;

import dev.claudejob.core.BadValueException;
import dev.claudejob.core.Times;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The slots of one or more cron lines in a time zone. */
public final class Schedule {
    public static final int MAX_LENGTH = 1024;

    private static final Set<String> ZONES = ZoneId.getAvailableZoneIds();

    private final List<CronLine> lines;
    private final ZoneId zone;

    private Schedule(List<CronLine> lines, ZoneId zone) {
        this.lines = lines;
        this.zone = zone;
    }

    public static Schedule parse(String text, ZoneId zone) {
        if (text.length() > MAX_LENGTH) {
            throw new BadValueException(text, "is too long; use at most " + MAX_LENGTH + " characters");
        }
        List<CronLine> lines = Arrays.stream(text.split("[;\n]"))
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .map(CronLine::parse)
                .toList();
        if (lines.isEmpty()) {
            throw new BadValueException(
                    text, "has no cron line; write one such as \"0 5 * * *\", or remove the field to run once");
        }
        return new Schedule(lines, zone);
    }

    public static Schedule daily(LocalTime time, ZoneId zone) {
        return parse(time.getMinute() + " " + time.getHour() + " * * *", zone);
    }

    /** Only IANA names: Java reads an offset such as UTC+9 with the opposite sign to POSIX. */
    public static ZoneId parseZone(String name) {
        if (!ZONES.contains(name)) {
            throw new BadValueException(
                    name, "is not a time zone; use an IANA name such as Asia/Tokyo, Europe/Berlin or UTC");
        }
        return ZoneId.of(name);
    }

    /** The first slot after the given time. */
    public Instant next(Instant after) {
        return lines.stream()
                .map(line -> next(line, after))
                .min(Comparator.naturalOrder())
                .orElseThrow();
    }

    /** The last slot from {@code from} to {@code to}, both included. */
    public Optional<Instant> latest(Instant from, Instant to) {
        // Looks back in doubling steps, so that a long downtime does not mean a long walk.
        for (Duration back = Duration.ofMinutes(1); ; back = back.multipliedBy(2)) {
            Instant start = Times.later(from, to.minus(back));
            Optional<Instant> last = Stream.iterate(next(start.minusNanos(1)), slot -> !slot.isAfter(to), this::next)
                    .max(Comparator.naturalOrder());
            if (last.isPresent() || start.equals(from)) {
                return last;
            }
        }
    }

    private Instant next(CronLine line, Instant after) {
        LocalDateTime local = LocalDateTime.ofInstant(after, zone);
        while (true) {
            local = line.next(local);
            // A skipped time runs when the gap ends. atZone gives a repeated time its first occurrence only.
            ZoneOffsetTransition change = zone.getRules().getTransition(local);
            Instant slot = change != null && change.isGap()
                    ? change.getInstant()
                    : local.atZone(zone).toInstant();
            if (slot.isAfter(after)) {
                return slot;
            }
        }
    }
}
