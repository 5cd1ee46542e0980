package dev.claudejob.controller.run;

import dev.claudejob.api.run.RunStatus;
import dev.claudejob.core.status.Progress;
import dev.claudejob.core.status.Report;
import dev.claudejob.core.status.StatusSummary;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What to do about an unfinished run. */
public sealed interface RunDecision {

    /** Records where the run stands, and looks again by the given time. */
    record Show(Report report, Instant recheckAt) implements RunDecision {}

    /** Records that the run is being cancelled, then deletes its pod. */
    record StopPod(Report report) implements RunDecision {}

    /**
     * Records why the run has no pod, with what the operator knows of its lock or its upstream.
     *
     * @param recheckAt null if the run has ended
     */
    record Unplaced(
            Report report,
            RunStatus.Placement placement,
            @Nullable Instant recheckAt) implements RunDecision {}

    record Finish(Report report) implements RunDecision {}

    /** @param resume whether it must continue an earlier pod's conversation */
    record NewPod(Progress inherited, boolean resume, StatusSummary summary) implements RunDecision {}
}
