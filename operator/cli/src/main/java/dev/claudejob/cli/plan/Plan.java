package dev.claudejob.cli.plan;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.claudejob.cli.Screen;
import dev.claudejob.core.budget.Budget;
import dev.claudejob.core.budget.Window;
import dev.claudejob.core.schedule.Schedule;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one manifest would do.
 *
 * @param explanation how the figures follow from the spec
 * @param slots the next ones; for a one-off, now
 */
record Plan(
        String file,
        String kind,
        @Nullable String namespace,
        String name,
        List<String> errors,
        List<String> warnings,
        @Nullable ZoneId timeZone,
        List<Slot> slots,
        List<String> explanation) {
    /** @param budget of a run that starts at its slot */
    record Slot(Instant scheduledTime, Instant deadline, long expectedSeconds, Budget budget) {
        static Slot of(Instant slot, Instant deadline, Window window) {
            return new Slot(
                    slot, deadline, window.expectedDuration().toSeconds(), Budget.derive(window, Duration.ZERO, slot));
        }

        @JsonProperty
        Map<String, String> env() {
            return budget.variables();
        }
    }

    static Plan invalid(Manifests.Manifest manifest, List<String> errors) {
        return of(manifest, errors, List.of(), null, List.of(), List.of());
    }

    static Plan of(
            Manifests.Manifest manifest,
            List<String> errors,
            List<String> warnings,
            @Nullable ZoneId zone,
            List<Slot> slots,
            List<String> explanation) {
        return new Plan(
                manifest.file(),
                manifest.kind(),
                manifest.body().path("metadata").path("namespace").textValue(),
                manifest.name(),
                errors,
                warnings,
                zone,
                slots,
                explanation);
    }

    /** The slots after a time, without end; or that time alone, with no schedule. */
    static Stream<Instant> slotsAfter(@Nullable Schedule schedule, Instant now) {
        return schedule == null ? Stream.of(now) : Stream.iterate(schedule.next(now), schedule::next);
    }

    String text() {
        var text = new StringBuilder("%s %s%s\n".formatted(kind, namespace == null ? "" : namespace + "/", name));
        errors.forEach(error -> text.append("  error: %s: %s\n".formatted(file, error)));
        if (!slots.isEmpty() && timeZone != null) {
            List<List<String>> rows = new ArrayList<>();
            rows.add(List.of("SLOT (" + timeZone + ")", "DEADLINE", "WORK", "SLACK"));
            slots.forEach(slot -> rows.add(List.of(
                    Screen.time(slot.scheduledTime, timeZone),
                    Screen.time(slot.deadline, timeZone),
                    Screen.seconds(slot.expectedSeconds),
                    slot.budget.slackSeconds() < 0 ? "none" : Screen.seconds(slot.budget.slackSeconds()))));
            text.append(Screen.table(rows).indent(2)).append('\n');
        }
        explanation.forEach(line -> text.append(line.indent(2)));
        warnings.forEach(warning -> text.append("  warning: %s\n".formatted(warning)));
        return Screen.plain(text.toString());
    }
}
