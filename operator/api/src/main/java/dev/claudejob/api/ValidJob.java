package dev.claudejob.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.claudejob.core.CliVersion;
import dev.claudejob.core.Text;
import dev.claudejob.core.Times;
import dev.claudejob.core.budget.Window;
import dev.claudejob.core.schedule.DeadlineRule;
import dev.claudejob.core.schedule.GoDuration;
import dev.claudejob.core.schedule.Schedule;
import dev.claudejob.core.status.Reason;
import dev.claudejob.core.supervise.PodLayout;
import dev.claudejob.core.supervise.RunPlan;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A job's spec with its text parsed. It exists only if every field that CEL cannot check is usable. */
public record ValidJob(
        JobSpec spec,
        CliVersion version,
        @Nullable Schedule schedule,
        DeadlineRule deadline,
        @Nullable Duration expectedDuration,
        Duration allowLate,
        RunPlan.Limits limits) {

    public static ValidJob of(JobSpec spec) {
        ZoneId zone = InvalidSpecException.parse(
                "spec.timeZone", requireNonNullElse(spec.timeZone(), "UTC"), Schedule::parseZone);
        Schedule schedule = spec.schedule() == null
                ? null
                : InvalidSpecException.parse("spec.schedule", spec.schedule(), text -> Schedule.parse(text, zone));
        DeadlineSpec deadline = requireNonNullElse(spec.deadline(), DeadlineSpec.NONE);
        checkPod(spec);
        return new ValidJob(
                spec,
                InvalidSpecException.parse("spec.version", spec.version(), CliVersion::parse),
                schedule,
                deadlineRule(deadline, schedule, zone),
                duration("spec.deadline.expectedDuration", deadline.expectedDuration(), GoDuration::parse),
                requireNonNullElse(
                        duration("spec.deadline.allowLate", deadline.allowLate(), GoDuration::parse), Duration.ZERO),
                limits(spec));
    }

    public Window window(Instant slot, Instant due) {
        return new Window(
                due.plus(allowLate),
                requireNonNullElse(expectedDuration, Times.elapsed(slot, due).dividedBy(3)));
    }

    private static DeadlineRule deadlineRule(DeadlineSpec deadline, @Nullable Schedule schedule, ZoneId zone) {
        if (deadline.at() != null) {
            return InvalidSpecException.parse(
                    "spec.deadline.at", deadline.at(), text -> DeadlineRule.parseAt(text, zone));
        }
        if (deadline.after() != null) {
            return new DeadlineRule.After(
                    InvalidSpecException.parse("spec.deadline.after", deadline.after(), GoDuration::parsePositive));
        }
        return new DeadlineRule.NextOf(requireNonNull(schedule, "the CRD requires a deadline or a schedule"));
    }

    private static RunPlan.Limits limits(JobSpec spec) {
        RetrySpec retry = requireNonNullElse(spec.retry(), RetrySpec.NONE);
        LimitsSpec limits = requireNonNullElse(spec.limits(), LimitsSpec.NONE);
        RunPlan.Limits defaults = RunPlan.Limits.DEFAULT;
        return new RunPlan.Limits(
                duration("spec.retry.maxOverloadWait", retry.maxOverloadWait(), GoDuration::parse),
                duration("spec.retry.maxUsageLimitWait", retry.maxUsageLimitWait(), GoDuration::parse),
                requireNonNullElse(retry.maxAttempts(), defaults.maxAttempts()),
                limits.maxCostUSD(),
                limits.maxTurns(),
                requireNonNullElse(
                        duration("spec.limits.idleTimeout", limits.idleTimeout(), GoDuration::parsePositive),
                        defaults.idleTimeout()),
                Lists.orEmpty(spec.tolerate()).stream()
                        .map(mishap -> Reason.valueOf(mishap.name()))
                        .toList());
    }

    private static void checkPod(JobSpec spec) {
        PodOptions pod = spec.podOptions();
        checkKeys("spec.pod.labels", pod.labels());
        checkKeys("spec.pod.annotations", pod.annotations());
        List<String> volumes =
                Lists.orEmpty(pod.volumes()).stream().map(Volume::getName).toList();
        for (VolumeMount mount : Lists.orEmpty(pod.volumeMounts())) {
            if (!volumes.contains(mount.getName())) {
                throw new InvalidSpecException(
                        "spec.pod.volumeMounts",
                        "no volume is named %s; add it to spec.pod.volumes"
                                .formatted(Text.excerpt(mount.getName(), 80)));
            }
            if (spec.claimName() != null && mount.getMountPath().equals(PodLayout.WORKSPACE)) {
                throw new InvalidSpecException(
                        "spec.pod.volumeMounts",
                        "/workspace is taken by workspace.claimName; mount it below or elsewhere");
            }
        }
    }

    private static void checkKeys(String field, @Nullable Map<String, String> entries) {
        if (entries != null && entries.keySet().stream().anyMatch(key -> key.startsWith(Names.PREFIX))) {
            throw new InvalidSpecException(
                    field, "keys under " + Names.PREFIX + " are the operator's; use another prefix");
        }
    }

    private static @Nullable Duration duration(String field, @Nullable String text, Function<String, Duration> parser) {
        return text == null ? null : InvalidSpecException.parse(field, text, parser);
    }
}
