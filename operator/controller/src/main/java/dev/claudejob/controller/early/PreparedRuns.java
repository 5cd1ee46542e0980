package dev.claudejob.controller.early;

import dev.claudejob.api.job.ClaudeJob;
import dev.claudejob.api.job.ValidJob;
import dev.claudejob.api.run.ClaudeRun;
import dev.claudejob.core.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * When many jobs share a slot, their runs are created ahead of it, so that only their pods are left to create. Such a run is a guess until it begins, and only its own reconciler withdraws it, so no pod can race with that.
 */
public final class PreparedRuns {
    public static final int CROWD = 50;
    public static final Duration LEAD = Duration.ofSeconds(30);

    private PreparedRuns() {}

    /** Whether the job would no longer ask for this run next. */
    public static boolean outdated(ClaudeRun run, ValidJob template, Optional<ClaudeJob> owner, Instant now) {
        boolean laterSlotDue = template.schedule() != null
                && Times.reached(now, template.schedule().next(run.getSpec().scheduledTime()));
        return laterSlotDue
                || owner.filter(job -> run.hasOwnerReferenceFor(job)
                                && job.generation() == run.getSpec().origin().jobGeneration()
                                && job.requestAfter(job.status().lastRequest()).isEmpty())
                        .isEmpty();
    }
}
