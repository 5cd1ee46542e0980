package dev.claudejob.controller.job;

import static java.util.Objects.requireNonNull;

import dev.claudejob.api.Names;
import dev.claudejob.api.job.ClaudeJob;
import dev.claudejob.api.job.ContentHash;
import dev.claudejob.api.job.ValidJob;
import dev.claudejob.api.run.ClaudeRun;
import dev.claudejob.api.run.RunSpec;
import dev.claudejob.api.run.RunSpec.Trigger;
import dev.claudejob.controller.early.PreparedRuns;
import dev.claudejob.controller.owner.OwnedRuns;
import dev.claudejob.controller.owner.Slots;
import dev.claudejob.core.Times;
import dev.claudejob.core.schedule.DeadlineRule;
import dev.claudejob.core.status.Phase;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** Decides whether a job is due a new run, and describes that run. */
final class DueRuns {
    private DueRuns() {}

    static Optional<ClaudeRun> next(JobSnapshot snapshot, JobHistory history, Instant now) {
        ValidJob job = snapshot.valid();
        DeadlineRule deadline = snapshot.links().deadline();
        if (job == null || snapshot.work() == null || deadline == null || snapshot.prepared()) {
            return Optional.empty();
        }
        Instant seen = Times.wholeSeconds(now);
        // A bad run-deadline or an unknown target leaves the work valid, and must not stop the schedule.
        if (snapshot.job().requestAfter(history.lastRequest()).isPresent() && snapshot.problem() == null) {
            return Optional.of(run(
                    snapshot,
                    history,
                    Trigger.Request,
                    seen,
                    Slots.requestedDeadline(snapshot.job(), job.schedule(), deadline, seen)));
        }
        if (contentDue(snapshot, job, history) && snapshot.problem() == null) {
            return Optional.of(run(snapshot, history, Trigger.Content, seen, deadline.deadlineFor(seen)));
        }
        return slots(snapshot, history)
                .due(now)
                .map(slot -> run(snapshot, history, Trigger.Schedule, slot, deadline.deadlineFor(slot)));
    }

    /** The next slot's run, if that slot is near and nothing but the job's own spec goes into the run. */
    static Optional<ClaudeRun> ahead(JobSnapshot snapshot, JobHistory history, Instant now) {
        ValidJob job = snapshot.valid();
        DeadlineRule deadline = job == null ? null : job.ownDeadline();
        if (deadline == null
                || snapshot.prepared()
                || snapshot.problem() != null
                || snapshot.job().getSpec().promptFrom() != null) {
            return Optional.empty();
        }
        return Optional.ofNullable(slots(snapshot, history).next(now))
                .filter(slot -> slot.isAfter(now.plusSeconds(1)) && Times.reached(now.plus(PreparedRuns.LEAD), slot))
                .map(slot -> {
                    ClaudeRun run = run(snapshot, history, Trigger.Schedule, slot, deadline.deadlineFor(slot));
                    run.getMetadata().setAnnotations(Map.of(Names.PREPARED, "true"));
                    return run;
                });
    }

    static Slots slots(JobSnapshot snapshot, JobHistory history) {
        ValidJob job = snapshot.valid();
        return new Slots(
                snapshot.job(),
                snapshot.job().status(),
                job == null || job.spec().suspended() ? null : job.schedule(),
                history.lastScheduleTime());
    }

    private static boolean contentDue(JobSnapshot snapshot, ValidJob job, JobHistory history) {
        String hash = snapshot.contentHash();
        return hash != null
                && !job.spec().suspended()
                && history.content(hash)
                        .map(ran -> ran.phase().finished()
                                && ran.phase() != Phase.Succeeded
                                && ran.generation() < snapshot.generation())
                        .orElse(true);
    }

    /** The name depends only on what is recorded, so that a reconcile repeated after a crash asks for the same run. */
    private static ClaudeRun run(
            JobSnapshot snapshot, JobHistory history, Trigger trigger, Instant slot, Instant deadline) {
        ClaudeJob job = snapshot.job();
        long number = history.runCount() + 1;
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
