package dev.claudejob.controller.job;

import static java.util.Objects.requireNonNullElse;

import dev.claudejob.api.ClaudeJob;
import dev.claudejob.api.ClaudeRun;
import dev.claudejob.api.ContentHash;
import dev.claudejob.api.InvalidSpecException;
import dev.claudejob.api.JobStatus;
import dev.claudejob.api.Names;
import dev.claudejob.api.RunSpec;
import dev.claudejob.api.RunSpec.Trigger;
import dev.claudejob.api.ValidJob;
import dev.claudejob.controller.Api;
import dev.claudejob.core.Times;
import dev.claudejob.core.schedule.GoDuration;
import dev.claudejob.core.schedule.Schedule;
import dev.claudejob.core.status.Phase;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides whether a job is due a new run, and describes that run. */
final class Starts {
    private Starts() {}

    static Optional<ClaudeRun> next(JobSnapshot snapshot, Instant now) {
        ValidJob job = snapshot.valid();
        if (job == null || snapshot.prompt() == null) {
            return Optional.empty();
        }
        var record = new RunRecord(snapshot, now);
        Instant seen = Times.wholeSeconds(now);
        // A bad run-deadline is the one problem that leaves the spec valid, and it must not stop the schedule.
        if (requestPending(snapshot, record) && snapshot.problem() == null) {
            return Optional.of(
                    run(snapshot, record, Trigger.Request, seen, requestedDeadline(snapshot.job(), job, seen)));
        }
        return dueSlot(snapshot, record, now)
                .map(slot -> run(
                        snapshot, record, Trigger.Schedule, slot, job.deadline().deadlineFor(slot)))
                .or(() -> contentDue(snapshot, job, record) && snapshot.problem() == null
                        ? Optional.of(run(
                                snapshot,
                                record,
                                Trigger.Content,
                                seen,
                                job.deadline().deadlineFor(seen)))
                        : Optional.empty());
    }

    /** Stays in the past while a slot is owed a run, and is absent while slots are not owed at all. */
    static @Nullable Instant nextRunTime(JobSnapshot snapshot, RunRecord record, Instant now) {
        Schedule schedule = activeSchedule(snapshot);
        return schedule == null ? null : dueSlot(snapshot, record, now).orElseGet(() -> schedule.next(now));
    }

    static @Nullable Duration requestedDuration(ClaudeJob job) {
        String text = job.annotation(Names.RUN_DEADLINE);
        return text == null
                ? null
                : InvalidSpecException.parse(
                        "metadata.annotations[" + Names.RUN_DEADLINE + "]", text, GoDuration::parsePositive);
    }

    private static boolean requestPending(JobSnapshot snapshot, RunRecord record) {
        String request = snapshot.job().annotation(Names.RUN_REQUESTED);
        return request != null && !request.isEmpty() && !request.equals(record.lastRequest());
    }

    private static Instant requestedDeadline(ClaudeJob resource, ValidJob job, Instant now) {
        Duration asked = requestedDuration(resource);
        if (asked != null) {
            return now.plus(asked);
        }
        if (job.schedule() == null) {
            return job.deadline().deadlineFor(now);
        }
        Instant slot = job.schedule().next(now);
        return now.plus(Duration.between(slot, job.deadline().deadlineFor(slot)));
    }

    /** The latest slot since the one that status promised. After a suspension none was promised, so none is owed. */
    private static Optional<Instant> dueSlot(JobSnapshot snapshot, RunRecord record, Instant now) {
        Schedule schedule = activeSchedule(snapshot);
        JobStatus status = snapshot.job().status();
        boolean neverSeenOrEdited = status.observedGeneration() < 0 && snapshot.generation() == 1;
        Instant from = neverSeenOrEdited ? Api.createdAt(snapshot.job()).plusSeconds(1) : status.nextRunTime();
        if (schedule == null || from == null) {
            return Optional.empty();
        }
        Instant last = requireNonNullElse(record.lastScheduleTime(), Instant.MIN);
        return schedule.latest(from, now).filter(slot -> slot.isAfter(last));
    }

    private static @Nullable Schedule activeSchedule(JobSnapshot snapshot) {
        ValidJob job = snapshot.valid();
        return job == null || job.spec().suspended() ? null : job.schedule();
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
        var run = new ClaudeRun();
        run.setMetadata(new ObjectMetaBuilder()
                .withNamespace(job.getMetadata().getNamespace())
                .withName(job.getMetadata().getName() + "-" + suffix)
                .withLabels(Map.of(Names.JOB_LABEL, job.getMetadata().getName()))
                .withOwnerReferences(Api.reference(job))
                .build());
        var origin = new RunSpec.Origin(
                trigger,
                number,
                snapshot.generation(),
                snapshot.contentHash(),
                trigger == Trigger.Request ? job.annotation(Names.RUN_REQUESTED) : null);
        run.setSpec(new RunSpec(
                job.getSpec(),
                job.getSpec().promptFrom() == null ? null : snapshot.prompt(),
                origin,
                slot,
                deadline,
                null));
        return run;
    }
}
