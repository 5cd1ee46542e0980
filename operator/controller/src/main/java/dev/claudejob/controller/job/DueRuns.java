package dev.claudejob.controller.job;

import static java.util.Objects.requireNonNull;

import dev.claudejob.api.Names;
import dev.claudejob.api.job.ClaudeJob;
import dev.claudejob.api.job.ValidJob;
import dev.claudejob.api.run.ClaudeRun;
import dev.claudejob.api.run.RunSpec;
import dev.claudejob.api.run.RunSpec.Trigger;
import dev.claudejob.controller.owner.OwnedRuns;
import dev.claudejob.controller.owner.Slots;
import dev.claudejob.core.Times;
import dev.claudejob.core.schedule.DeadlineRule;
import dev.claudejob.core.status.Phase;
import java.time.Instant;
import java.util.Optional;

/** Decides whether a job is due a new run, and describes that run. */
public final class DueRuns {
    private DueRuns() {}

    static Optional<ClaudeRun> next(JobSnapshot snapshot, JobHistory history, Instant now) {
        ValidJob job = snapshot.valid();
        DeadlineRule deadline = snapshot.links().deadline();
        if (job == null || snapshot.work() == null || deadline == null) {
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

    /** The run that a valid job will ask for at its next slot, if its prompt and its deadline are its own. */
    public static ClaudeRun ofNextSlot(ClaudeJob job, Instant slot) {
        var origin =
                new RunSpec.Origin(Trigger.Schedule, job.status().runCount() + 1, job.generation(), null, null, null);
        Instant deadline =
                requireNonNull(ValidJob.of(job.getSpec()).ownDeadline()).deadlineFor(slot);
        return OwnedRuns.describe(job, new RunSpec(job.getSpec(), null, origin, slot, deadline, null));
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

    private static ClaudeRun run(
            JobSnapshot snapshot, JobHistory history, Trigger trigger, Instant slot, Instant deadline) {
        ClaudeJob job = snapshot.job();
        long number = history.runCount() + 1;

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
        return OwnedRuns.describe(job, new RunSpec(job.getSpec(), resolvedPrompt, origin, slot, deadline, null));
    }
}
