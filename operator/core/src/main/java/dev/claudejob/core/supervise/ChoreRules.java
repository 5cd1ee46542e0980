package dev.claudejob.core.supervise;

import dev.claudejob.core.Times;
import dev.claudejob.core.status.Phase;
import dev.claudejob.core.status.Reason;
import dev.claudejob.core.status.Standing;
import java.time.Instant;
import java.util.Optional;

/** How long the chores before the first launch may take, and what is said of them. */
final class ChoreRules {
    private static final int LEAST_TRIES = 3;

    private ChoreRules() {}

    static Optional<Standing> verdict(
            RunPlan plan, RunState state, Stage.Preparing stage, Optional<Standing> tooLate, Instant now) {
        boolean slackGone =
                Times.reached(now, plan.window().slackEnd(state.ledger().work().worked()));
        if (stage.trouble() != null && (tooLate.isPresent() || (slackGone && stage.failures() >= LEAST_TRIES))) {
            return Optional.of(
                    stage.chore() == Chore.INSTALL
                            ? Standing.failed(
                                    Reason.InstallFailed,
                                    "The CLI could not be downloaded while slack lasted (%s); check the chart's cli.mirror and the pod's network."
                                            .formatted(stage.trouble()))
                            : Standing.failed(
                                    Reason.SetupFailed,
                                    "The repository could not be cloned while slack lasted (%s); check workspace.git.url and the pod's network."
                                            .formatted(stage.trouble())));
        }
        return tooLate.map(late -> stage.chore() == Chore.INSTALL
                ? late
                : Standing.failed(
                        Reason.SetupFailed,
                        "%s was still running when the slack ran out; make it quicker or move the deadline."
                                .formatted(stage.chore() == Chore.CLONE ? "The clone" : "workspace.setup")));
    }

    static Standing standing(Stage.Preparing stage) {
        if (stage.trouble() != null) {
            boolean installing = stage.chore() == Chore.INSTALL;
            return Standing.of(
                    Phase.Pending,
                    installing ? Reason.InstallFailed : Reason.SetupFailed,
                    "%s failed (%s); retrying while slack lasts."
                            .formatted(installing ? "The download of the CLI" : "The clone", stage.trouble()));
        }
        return switch (stage.chore()) {
            case INSTALL -> Standing.STARTING;
            case CLONE -> Standing.of(Phase.Pending, Reason.Starting, "Cloning the repository.");
            case SETUP -> Standing.of(Phase.Pending, Reason.Starting, "Running workspace.setup.");
        };
    }
}
