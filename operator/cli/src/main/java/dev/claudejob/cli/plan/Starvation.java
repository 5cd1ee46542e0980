package dev.claudejob.cli.plan;

import dev.claudejob.api.job.LockSpec;
import dev.claudejob.api.job.ValidJob;
import dev.claudejob.cli.Screen;
import dev.claudejob.core.Times;
import dev.claudejob.core.schedule.GoDuration;
import dev.claudejob.core.supervise.plan.RunPlan;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/** Finds where one job's budget lets it hold a lock for longer than another will wait. */
final class Starvation {
    /** Weekly schedules all meet within it. */
    private static final Duration HORIZON = Duration.ofDays(8);

    private static final int MAX_SLOTS = 500;

    private Starvation() {}

    static Optional<String> of(PlannedJob waiter, PlannedJob holder, Instant now) {
        LockSpec lock = waiter.job().spec().lock();
        LockSpec theirs = holder.job().spec().lock();
        // A job that needs the holder does not queue until the holder has ended.
        if (lock == null
                || theirs == null
                || !lock.name().equals(theirs.name())
                || waiter.name().equals(holder.name())
                || waiter.job().spec().upstreams().contains(holder.name())
                || holder.job().spec().suspended()) {
            return Optional.empty();
        }
        List<PlannedJob.Occasion> held = within(holder, now);
        for (PlannedJob.Occasion wanted : within(waiter, now)) {
            Instant givesUp = Times.earlier(
                    waiter.job().lockPatienceEnd(wanted.slot()), wanted.window().slackEnd(Duration.ZERO));
            for (PlannedJob.Occasion rival : held) {
                Instant releases = latestRelease(holder.job(), rival);
                boolean goesFirst = rival.slot().isBefore(wanted.slot())
                        || (rival.slot().equals(wanted.slot())
                                && !holder.job().spec().upstreams().contains(waiter.name()));
                if (goesFirst && releases.isAfter(Times.later(givesUp, wanted.slot()))) {
                    ZoneId zone = waiter.job().zone();
                    Duration margin =
                            Times.elapsed(rival.slot().plus(rival.window().expectedDuration()), givesUp);
                    return Optional.of(
                            "%s can hold the lock %s until %s, but %s gives up at %s and is then skipped as LockTimeout. %s; raise lock.maxWait or move this job, or shorten that one's deadline or retry limits."
                                    .formatted(
                                            holder.name(),
                                            lock.name(),
                                            Screen.time(releases, zone),
                                            waiter.name(),
                                            Screen.time(givesUp, zone),
                                            margin.isZero()
                                                    ? "Its expected work alone can do that"
                                                    : "A wait of more than %s can do that"
                                                            .formatted(GoDuration.format(margin))));
                }
            }
        }
        return Optional.empty();
    }

    private static List<PlannedJob.Occasion> within(PlannedJob job, Instant now) {
        return job.occasions(now)
                .limit(MAX_SLOTS)
                .takeWhile(run -> run.slot().isBefore(now.plus(HORIZON)))
                .toList();
    }

    private static Instant latestRelease(ValidJob job, PlannedJob.Occasion run) {
        RunPlan.Limits limits = job.limits();
        return limits.maxOverloadWait() == null || limits.maxUsageLimitWait() == null
                ? run.window().deadline()
                : Times.earlier(
                        run.window().deadline(),
                        run.slot()
                                .plus(run.window().expectedDuration())
                                .plus(limits.maxOverloadWait())
                                .plus(limits.maxUsageLimitWait()));
    }
}
