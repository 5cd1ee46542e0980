package dev.claudejob.core.supervise;

import dev.claudejob.core.Times;
import dev.claudejob.core.schedule.GoDuration;
import dev.claudejob.core.status.Phase;
import dev.claudejob.core.status.Reason;
import dev.claudejob.core.status.Standing;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** What the job's check means for a run that has an answer. */
final class CheckRules {
    private CheckRules() {}

    static Standing verdict(RunPlan plan, Exit exit) {
        if (exit.code() == 0) {
            return Standing.of(Phase.Succeeded, Reason.Completed, "The agent finished its work, and the check passed.");
        }
        return exit.killedForMemory()
                ? Standing.outOfMemory(plan.cli().memoryLimit())
                : Standing.failed(
                        Reason.CheckFailed,
                        "The agent answered but the check failed (%s); the pod's log has its output."
                                .formatted(exit.describe()));
    }

    static Optional<Standing> overdue(RunPlan plan, Stage.Checking stage, Instant now) {
        Duration timeout = plan.options().caseTimeout();
        if (timeout != null && Times.reached(now, stage.since().plus(timeout))) {
            return Optional.of(Standing.failed(
                    Reason.CheckFailed,
                    "The check did not end within caseTimeout, %s.".formatted(GoDuration.format(timeout))));
        }
        return Times.reached(now, plan.window().stopTime())
                ? Optional.of(Standing.failed(
                        Reason.DeadlineExceeded,
                        "The agent answered but the check had not ended by the deadline, %s; move the deadline or shorten the check."
                                .formatted(plan.window().deadline())))
                : Optional.empty();
    }
}
