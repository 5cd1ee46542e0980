package dev.claudejob.core.supervise.decide;

import dev.claudejob.core.Times;
import dev.claudejob.core.status.Phase;
import dev.claudejob.core.status.Reason;
import dev.claudejob.core.status.StatusSummary;
import dev.claudejob.core.supervise.plan.RunPlan;
import dev.claudejob.core.supervise.state.PreparationStep;
import dev.claudejob.core.supervise.state.RunState;
import dev.claudejob.core.supervise.state.Stage;
import java.time.Instant;
import java.util.Optional;

/** How long the preparation before the first launch may take, and what is said of them. */
final class PreparationRules {
    private static final int LEAST_TRIES = 3;

    private PreparationRules() {}

    static Optional<StatusSummary> verdict(
            RunPlan plan, RunState state, Stage.Preparing stage, Optional<StatusSummary> tooLate, Instant now) {
        boolean slackGone =
                Times.reached(now, plan.window().slackEnd(state.totals().work().worked()));
        if (stage.trouble() != null && (tooLate.isPresent() || (slackGone && stage.failures() >= LEAST_TRIES))) {
            return Optional.of(
                    stage.step() == PreparationStep.INSTALL
                            ? StatusSummary.failed(
                                    Reason.InstallFailed,
                                    "The CLI could not be downloaded while slack lasted (%s); check the chart's cli.mirror and the pod's network."
                                            .formatted(stage.trouble()))
                            : StatusSummary.failed(
                                    Reason.SetupFailed,
                                    "The repository could not be cloned while slack lasted (%s); check workspace.git.url and the pod's network."
                                            .formatted(stage.trouble())));
        }
        return tooLate.map(late -> stage.step() == PreparationStep.INSTALL
                ? late
                : StatusSummary.failed(
                        Reason.SetupFailed,
                        "%s was still running when the slack ran out; make it quicker or move the deadline."
                                .formatted(stage.step() == PreparationStep.CLONE ? "The clone" : "workspace.setup")));
    }

    static StatusSummary summary(Stage.Preparing stage) {
        if (stage.trouble() != null) {
            boolean installing = stage.step() == PreparationStep.INSTALL;
            return StatusSummary.of(
                    Phase.Pending,
                    installing ? Reason.InstallFailed : Reason.SetupFailed,
                    "%s failed (%s); retrying while slack lasts."
                            .formatted(installing ? "The download of the CLI" : "The clone", stage.trouble()));
        }
        return switch (stage.step()) {
            case INSTALL -> StatusSummary.STARTING;
            case CLONE -> StatusSummary.of(Phase.Pending, Reason.Starting, "Cloning the repository.");
            case SETUP -> StatusSummary.of(Phase.Pending, Reason.Starting, "Running workspace.setup.");
        };
    }
}
