package dev.claudejob.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.claudejob.api.job.DeadlineSpec;
import dev.claudejob.api.job.JobSpec;
import dev.claudejob.core.Text;
import dev.claudejob.core.schedule.DeadlineRule;
import dev.claudejob.core.schedule.GoDuration;
import dev.claudejob.core.schedule.Schedule;
import java.time.Duration;
import java.time.ZoneId;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Parses the fields that jobs and suites share, and blames the field when that fails. */
public final class Fields {
    private Fields() {}

    public static ZoneId zone(@Nullable String timeZone) {
        return InvalidSpecException.parse("spec.timeZone", requireNonNullElse(timeZone, "UTC"), Schedule::parseZone);
    }

    public static @Nullable Schedule schedule(@Nullable String lines, ZoneId zone) {
        return lines == null
                ? null
                : InvalidSpecException.parse("spec.schedule", lines, text -> Schedule.parse(text, zone));
    }

    /** Null when it depends on another job. */
    public static @Nullable DeadlineRule deadline(DeadlineSpec deadline, @Nullable Schedule schedule, ZoneId zone) {
        if (deadline.at() != null) {
            return InvalidSpecException.parse(
                    "spec.deadline.at", deadline.at(), text -> DeadlineRule.parseAt(text, zone));
        }
        if (deadline.after() != null) {
            return new DeadlineRule.After(
                    InvalidSpecException.parse("spec.deadline.after", deadline.after(), GoDuration::parsePositive));
        }
        return deadline.before() != null
                ? null
                : new DeadlineRule.NextOf(requireNonNull(schedule, "the CRD requires a deadline or a schedule"));
    }

    public static @Nullable Duration duration(String field, @Nullable String text, Function<String, Duration> parser) {
        return text == null ? null : InvalidSpecException.parse(field, text, parser);
    }

    /** For prompts that the CRD cannot check. */
    public static String prompt(String field, String text) {
        if (text.isBlank()) {
            throw new InvalidSpecException(field, "must not be blank; say what the agent should do");
        }
        if (Text.byteLength(text) > JobSpec.MAX_PROMPT_BYTES) {
            throw new InvalidSpecException(
                    field,
                    "the prompt is over 200,000 bytes; put long material in a volume and name the file in the prompt");
        }
        return text;
    }
}
