package dev.claudejob.cli.plan;

import dev.claudejob.api.job.ValidJob;
import dev.claudejob.core.budget.Window;
import dev.claudejob.core.schedule.DeadlineRule;
import java.time.Instant;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** @param deadline null if it depends on a job that is not in the files */
record PlannedJob(String name, ValidJob job, @Nullable DeadlineRule deadline) {
    record Occasion(Instant slot, Instant due, Window window) {}

    Stream<Occasion> occasions(Instant now) {
        DeadlineRule rule = deadline;
        return rule == null
                ? Stream.empty()
                : Plan.slotsAfter(job.schedule(), now)
                        .map(slot ->
                                new Occasion(slot, rule.deadlineFor(slot), job.window(slot, rule.deadlineFor(slot))));
    }
}
