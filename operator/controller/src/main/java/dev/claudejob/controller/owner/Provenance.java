package dev.claudejob.controller.owner;

import static java.util.Objects.requireNonNullElse;

import dev.claudejob.api.OwnerStatus;
import dev.claudejob.api.Resource;
import dev.claudejob.api.run.ClaudeRun;
import dev.claudejob.api.run.RunSpec;
import dev.claudejob.core.Times;
import dev.claudejob.core.status.Reason;
import java.time.Duration;
import java.time.Instant;

/** Tells the runs that a job or a suite created from those that were restored or made by hand. */
public final class Provenance {
    /** Between the clocks of two leaders. */
    private static final Duration CLOCK_SKEW = Duration.ofMinutes(1);

    private Provenance() {}

    /** Whether the owner has the run on record, or has just created it and is about to. */
    public static boolean vouchesFor(Resource<?, ?> owner, OwnerStatus recorded, ClaudeRun run, Instant now) {
        RunSpec spec = run.getSpec();
        Instant firstSlot = Times.earlier(owner.createdAt(), requireNonNullElse(recorded.nextRunTime(), Instant.MAX));
        boolean wasDue = spec.scheduledTime().isBefore(now.plus(CLOCK_SKEW))
                && (spec.origin().trigger() != RunSpec.Trigger.Schedule
                        || Times.reached(spec.scheduledTime(), firstSlot));
        return run.hasOwnerReferenceFor(owner)
                && (run.name().equals(RunNames.usual(owner, spec)) || run.name().equals(RunNames.numbered(owner, spec)))
                && (recorded.activeRuns().contains(run.name()) || (recorded.predates(run) && wasDue));
    }

    /** Whether a run that names this owner is part of its record. One that has a status of its own was vouched for when it got it. */
    static boolean belongsTo(Resource<?, ?> owner, OwnerStatus recorded, ClaudeRun run, Instant now) {
        return run.hasStoredStatus()
                ? run.status().reason() != Reason.NotRecorded || !recorded.predates(run)
                : vouchesFor(owner, recorded, run, now);
    }

    /** Whether a run that has no owner was that of an earlier job or suite of this name. */
    static boolean leftBehindFor(Resource<?, ?> owner, ClaudeRun run) {
        return run.status().reason() != Reason.NotRecorded
                || !run.getSpec().scheduledTime().isAfter(owner.createdAt());
    }
}
