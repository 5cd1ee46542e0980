package dev.claudejob.api.job;

import static java.util.Objects.requireNonNullElse;

import dev.claudejob.api.Fields;
import dev.claudejob.api.InvalidSpecException;
import dev.claudejob.api.Lists;
import dev.claudejob.api.run.RunSpec;
import dev.claudejob.core.CliVersion;
import dev.claudejob.core.Times;
import dev.claudejob.core.budget.Window;
import dev.claudejob.core.schedule.DeadlineRule;
import dev.claudejob.core.schedule.GoDuration;
import dev.claudejob.core.schedule.Schedule;
import dev.claudejob.core.status.Reason;
import dev.claudejob.core.supervise.plan.RunPlan;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * A job's spec with its text parsed. It exists only if every field that CEL cannot check is usable.
 *
 * @param ownDeadline null with {@code deadline.before}, which {@link Chain} resolves
 */
public record ValidJob(
        JobSpec spec,
        CliVersion version,
        ZoneId zone,
        @Nullable Schedule schedule,
        @Nullable DeadlineRule ownDeadline,
        @Nullable Duration expectedDuration,
        Duration allowLate,
        @Nullable Duration maxLockWait,
        RunPlan.Limits limits) {
    public static ValidJob of(JobSpec spec) {
        ZoneId zone = Fields.zone(spec.timeZone());
        Schedule schedule = Fields.schedule(spec.schedule(), zone);
        DeadlineSpec deadline = requireNonNullElse(spec.deadline(), DeadlineSpec.NONE);
        WorkChecks.check(spec);
        return new ValidJob(
                spec,
                InvalidSpecException.parse("spec.version", spec.version(), CliVersion::parse),
                zone,
                schedule,
                Fields.deadline(deadline, schedule, zone),
                Fields.duration("spec.deadline.expectedDuration", deadline.expectedDuration(), GoDuration::parse),
                requireNonNullElse(
                        Fields.duration("spec.deadline.allowLate", deadline.allowLate(), GoDuration::parse),
                        Duration.ZERO),
                Fields.duration(
                        "spec.lock.maxWait",
                        spec.lock() == null ? null : spec.lock().maxWait(),
                        GoDuration::parse),
                limits(spec));
    }

    public Window window(Instant slot, Instant due) {
        return new Window(
                due.plus(allowLate),
                requireNonNullElse(expectedDuration, Times.elapsed(slot, due).dividedBy(3)));
    }

    public Window window(RunSpec run) {
        return window(run.scheduledTime(), run.deadline());
    }

    /** When a run that joined the lock's queue at that time gives up, if its slack has not run out first. */
    public Instant lockPatienceEnd(Instant queued) {
        return maxLockWait == null ? Instant.MAX : queued.plus(maxLockWait);
    }

    private static RunPlan.Limits limits(JobSpec spec) {
        RetrySpec retry = requireNonNullElse(spec.retry(), RetrySpec.NONE);
        LimitsSpec limits = requireNonNullElse(spec.limits(), LimitsSpec.NONE);
        RunPlan.Limits defaults = RunPlan.Limits.DEFAULT;
        return new RunPlan.Limits(
                Fields.duration("spec.retry.maxOverloadWait", retry.maxOverloadWait(), GoDuration::parse),
                Fields.duration("spec.retry.maxUsageLimitWait", retry.maxUsageLimitWait(), GoDuration::parse),
                requireNonNullElse(retry.maxAttempts(), defaults.maxAttempts()),
                limits.maxCostUSD(),
                limits.maxTurns(),
                requireNonNullElse(
                        Fields.duration("spec.limits.idleTimeout", limits.idleTimeout(), GoDuration::parsePositive),
                        defaults.idleTimeout()),
                Lists.orEmpty(spec.tolerate()).stream()
                        .map(mishap -> Reason.valueOf(mishap.name()))
                        .toList());
    }
}
