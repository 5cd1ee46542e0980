package dev.claudejob.core.schedule;

import dev.claudejob.core.BadValueException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;

/** How a run's deadline follows from its slot. */
public sealed interface DeadlineRule {
    Instant deadlineFor(Instant slot);

    /** The first of these times after the slot: a daily {@code HH:MM}, or the job's own schedule. */
    record NextOf(Schedule times) implements DeadlineRule {
        @Override
        public Instant deadlineFor(Instant slot) {
            return times.next(slot);
        }
    }

    record After(Duration duration) implements DeadlineRule {
        @Override
        public Instant deadlineFor(Instant slot) {
            return slot.plus(duration);
        }
    }

    record Fixed(Instant instant) implements DeadlineRule {
        @Override
        public Instant deadlineFor(Instant slot) {
            return instant;
        }
    }

    static DeadlineRule parseAt(String text, ZoneId zone) {
        try {
            return text.length() <= "HH:MM".length()
                    ? new NextOf(Schedule.daily(LocalTime.parse(text, DateTimeFormatter.ofPattern("H:mm")), zone))
                    : new Fixed(OffsetDateTime.parse(text).toInstant());
        } catch (DateTimeParseException e) {
            throw new BadValueException(
                    text,
                    "is not a time; write HH:MM such as \"08:00\", or an RFC 3339 instant such as 2030-01-31T08:00:00Z");
        }
    }
}
