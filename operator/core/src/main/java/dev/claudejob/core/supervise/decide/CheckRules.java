package dev.claudejob.core.supervise.decide;

import dev.claudejob.core.Times;
import dev.claudejob.core.schedule.GoDuration;
import dev.claudejob.core.status.Phase;
import dev.claudejob.core.status.Reason;
import dev.claudejob.core.status.StatusSummary;
import dev.claudejob.core.supervise.plan.Purpose;
import dev.claudejob.core.supervise.plan.RunPlan;
import dev.claudejob.core.supervise.state.Exit;
import dev.claudejob.core.supervise.state.RunState;
import dev.claudejob.core.supervise.state.Stage;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** What the job's check means for a run that has an answer. */
final class CheckRules {
    private CheckRules() {}

    static StatusSummary verdict(RunPlan plan, RunState state, Exit exit) {
        if (exit.code() == 0) {
            return StatusSummary.of(
                    Phase.Succeeded, Reason.Completed, "The agent finished its work, and the check passed.");
        }
        if (state.totals().spending().blocked()) {
            return Verdicts.costLimit(plan, state);
        }
        return exit.killedForMemory()
                ? StatusSummary.outOfMemory(plan.cli().memoryLimit())
                : StatusSummary.failed(
                        Reason.CheckFailed,
                        "The agent answered but the check failed (%s); the pod's log has its output."
                                .formatted(exit.describe()));
    }

    static Optional<StatusSummary> overdue(RunPlan plan, Stage.Checking stage, Instant now) {
        if (plan.purpose() instanceof Purpose.SuiteCase(Duration timeout)
                && Times.reached(now, stage.since().plus(timeout))) {
            return Optional.of(StatusSummary.failed(
                    Reason.CheckFailed,
                    "The check did not end within caseTimeout, %s.".formatted(GoDuration.format(timeout))));
        }
        return Times.reached(now, plan.window().stopTime())
                ? Optional.of(StatusSummary.failed(
                        Reason.DeadlineExceeded,
                        "The agent answered but the check had not ended by the deadline, %s; move the deadline or shorten the check."
                                .formatted(plan.window().deadline())))
                : Optional.empty();
    }
}
