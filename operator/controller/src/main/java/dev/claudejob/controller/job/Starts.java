package dev.claudejob.controller.job;

import static java.util.Objects.requireNonNull;

import dev.claudejob.api.ClaudeJob;
import dev.claudejob.api.ClaudeRun;
import dev.claudejob.api.ContentHash;
import dev.claudejob.api.Names;
import dev.claudejob.api.RunSpec;
import dev.claudejob.api.RunSpec.Trigger;
import dev.claudejob.api.ValidJob;
import dev.claudejob.controller.owner.OwnedRuns;
import dev.claudejob.controller.owner.Slots;
import dev.claudejob.controller.run.PreparedRuns;
import dev.claudejob.core.Times;
import dev.claudejob.core.schedule.DeadlineRule;
import dev.claudejob.core.status.Phase;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** Decides whether a job is due a new run, and describes that run. */
final class Starts {
    private Starts() {}

    static Optional<ClaudeRun> next(JobSnapshot snapshot, RunRecord record, Instant now) {
        ValidJob job = snapshot.valid();
        DeadlineRule deadline = snapshot.links().deadline();
        if (job == null || snapshot.work() == null || deadline == null || snapshot.prepared()) {
            return Optional.empty();
        }
        Instant seen = Times.wholeSeconds(now);
        // A bad run-deadline or an unknown target leaves the work valid, and must not stop the schedule.
        if (snapshot.job().requestAfter(record.lastRequest()).isPresent() && snapshot.problem() == null) {
            return Optional.of(run(
                    snapshot,
                    record,
                    Trigger.Request,
                    seen,
                    Slots.requestedDeadline(snapshot.job(), job.schedule(), deadline, seen)));
        }
        if (contentDue(snapshot, job, record) && snapshot.problem() == null) {
            return Optional.of(run(snapshot, record, Trigger.Content, seen, deadline.deadlineFor(seen)));
        }
        return slots(snapshot, record)
                .due(now)
                .map(slot -> run(snapshot, record, Trigger.Schedule, slot, deadline.deadlineFor(slot)));
    }

    /** The next slot's run, if that slot is near and nothing but the job's own spec goes into the run. */
    static Optional<ClaudeRun> ahead(JobSnapshot snapshot, RunRecord record, Instant now) {
        ValidJob job = snapshot.valid();
        DeadlineRule deadline = job == null ? null : job.ownDeadline();
        if (deadline == null
                || snapshot.prepared()
                || snapshot.problem() != null
                || snapshot.job().getSpec().promptFrom() != null) {
            return Optional.empty();
        }
        return Optional.ofNullable(slots(snapshot, record).next(now))
                .filter(slot -> slot.isAfter(now.plusSeconds(1)) && Times.reached(now.plus(PreparedRuns.LEAD), slot))
                .map(slot -> {
                    ClaudeRun run = run(snapshot, record, Trigger.Schedule, slot, deadline.deadlineFor(slot));
                    run.getMetadata().setAnnotations(Map.of(Names.PREPARED, "true"));
                    return run;
                });
    }

    static Slots slots(JobSnapshot snapshot, RunRecord record) {
        ValidJob job = snapshot.valid();
        return new Slots(
                snapshot.job(),
                snapshot.job().status(),
                job == null || job.spec().suspended() ? null : job.schedule(),
                record.lastScheduleTime());
    }

    private static boolean contentDue(JobSnapshot snapshot, ValidJob job, RunRecord record) {
        String hash = snapshot.contentHash();
        return hash != null
                && !job.spec().suspended()
                && record.content(hash)
                        .map(ran -> ran.phase().finished()
                                && ran.phase() != Phase.Succeeded
                                && ran.generation() < snapshot.generation())
                        .orElse(true);
    }

    /** The name depends only on what is recorded, so that a reconcile repeated after a crash asks for the same run. */
    private static ClaudeRun run(
            JobSnapshot snapshot, RunRecord record, Trigger trigger, Instant slot, Instant deadline) {
        ClaudeJob job = snapshot.job();
        long number = record.runCount() + 1;
        String suffix = trigger == Trigger.Schedule
                ? Long.toString(slot.getEpochSecond() / 60)
                : ContentHash.digest(job.getMetadata().getUid() + number, 8);
        var origin = new RunSpec.Origin(
                trigger,
                number,
                snapshot.generation(),
                snapshot.contentHash(),
                trigger == Trigger.Request ? job.annotation(Names.RUN_REQUESTED) : null,
                null);
        String resolvedPrompt = job.getSpec().promptFrom() == null
                ? null
                : requireNonNull(snapshot.work()).prompt();
        return OwnedRuns.describe(
                job, suffix, new RunSpec(job.getSpec(), resolvedPrompt, origin, slot, deadline, null));
    }
}
