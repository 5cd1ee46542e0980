package dev.claudejob.controller.job;

import dev.claudejob.api.ClaudeRun;
import dev.claudejob.api.JobStatus;
import dev.claudejob.api.RunStatus;
import dev.claudejob.core.CliVersion;
import dev.claudejob.core.Times;
import dev.claudejob.core.status.Phase;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ConditionBuilder;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds a job's status, and is the only writer of its conditions. */
final class JobReport {
    private final JobSnapshot snapshot;
    private final RunRecord record;
    private final Instant now;
    private final Map<String, Condition> conditions = new LinkedHashMap<>();

    private JobReport(JobSnapshot snapshot, Instant now) {
        this.snapshot = snapshot;
        this.record = new RunRecord(snapshot, now);
        this.now = now;
        snapshot.job().status().conditions().forEach(condition -> conditions.put(condition.getType(), condition));
    }

    static JobStatus status(JobSnapshot snapshot, Instant now) {
        return new JobReport(snapshot, now).build();
    }

    private JobStatus build() {
        String health = reportHealth();
        record.justFinished().ifPresent(this::reportFinished);
        if (snapshot.valid() != null) {
            reportWaitCaps(snapshot.valid().version());
        }
        RunStatus lastRun = record.lastRun();
        return new JobStatus(
                snapshot.generation(),
                List.copyOf(conditions.values()),
                snapshot.problem() != null || lastRun == null
                        ? health
                        : lastRun.reason().name(),
                Starts.nextRunTime(snapshot, record, now),
                record.lastScheduleTime(),
                record.lastSuccessfulTime(),
                record.consecutiveFailures(),
                lastRun,
                record.active().stream().map(ClaudeRun::name).toList(),
                record.runCount(),
                record.lastRequest(),
                record.contents());
    }

    private enum Health {
        Ready,
        Reconciling,
        Stalled
    }

    /** @return the reason given */
    private String reportHealth() {
        JobSnapshot.Problem problem = snapshot.problem();
        if (problem != null) {
            return set(Health.Stalled, problem.reason(), problem.message());
        }
        String hash = snapshot.contentHash();
        if (hash == null) {
            return snapshot.job().getSpec().suspended()
                    ? set(Health.Ready, "Suspended", "The job is valid, and no slot runs while it is suspended.")
                    : set(Health.Ready, "Scheduled", "The job is valid and scheduled.");
        }
        JobStatus.ContentRun ran = record.content(hash).orElse(null);
        if (ran == null) {
            return set(null, "Suspended", "The job has not run; set suspend to false to start it.");
        }
        RunStatus last = record.lastRun();

        Health health = !ran.phase().finished()
                ? Health.Reconciling
                : ran.phase() == Phase.Succeeded ? Health.Ready : Health.Stalled;
        return last != null && last.name().equals(ran.run())
                ? set(health, last.reason().name(), last.message())
                : set(health, ran.reason().name(), "This content belongs to the earlier run %s.".formatted(ran.run()));
    }

    /** At most one of the three is true. */
    private String set(@Nullable Health health, String reason, String message) {
        for (Health type : Health.values()) {
            set(type.name(), type == health, reason, type == health || type == Health.Ready ? message : "");
        }
        return reason;
    }

    private void reportFinished(RunStatus run) {
        String message = run.name() + ": " + run.message();
        set("LastRunSucceeded", run.phase() == Phase.Succeeded, run.reason().name(), message);
        set("RetriesExhausted", run.exhaustion() != null, run.reason().name(), run.exhaustion() == null ? "" : message);
    }

    private void reportWaitCaps(CliVersion version) {
        if (version.hasWaitCaps()) {
            set("WaitCapsSupported", true, "Supported", "Claude Code %s obeys both wait caps.".formatted(version));
        } else {
            set(
                    "WaitCapsSupported",
                    false,
                    "VersionTooOld",
                    "Claude Code %s lacks a wait cap (2.1.301 has both), so the sidecar enforces the overload and usage-limit waits instead, by stopping the CLI when the slack runs out."
                            .formatted(version));
        }
    }

    private void set(String type, boolean holds, String reason, String message) {
        String status = holds ? "True" : "False";
        Condition before = conditions.get(type);
        conditions.put(
                type,
                new ConditionBuilder()
                        .withType(type)
                        .withStatus(status)
                        .withReason(reason)
                        .withMessage(message)
                        .withObservedGeneration(snapshot.generation())
                        .withLastTransitionTime(
                                before != null && status.equals(before.getStatus())
                                        ? before.getLastTransitionTime()
                                        : Times.wholeSeconds(now).toString())
                        .build());
    }
}
