package dev.claudejob.controller.run;

import dev.claudejob.core.status.Phase;
import dev.claudejob.core.status.Progress;
import dev.claudejob.core.status.Reason;
import dev.claudejob.core.status.Report;
import dev.claudejob.core.status.Standing;
import java.time.Instant;

/** What to do about an unfinished run. */
sealed interface RunDecision {
    Standing STARTING = Standing.of(Phase.Pending, Reason.Starting, "The pod is starting.");

    /** Records where the run stands, and looks again by the given time. */
    record Show(Report report, Instant recheckAt) implements RunDecision {}

    /** Records that the run is being cancelled, then deletes its pod. */
    record StopPod(Report report) implements RunDecision {}

    record Finish(Report report) implements RunDecision {}

    /** @param resume whether it must continue an earlier pod's conversation */
    record NewPod(Progress inherited, boolean resume, Standing standing) implements RunDecision {}
}
