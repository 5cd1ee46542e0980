package dev.claudejob.core.supervise.state;

import dev.claudejob.core.status.Cost;
import dev.claudejob.core.status.Progress;
import dev.claudejob.core.status.Work;
import org.jspecify.annotations.Nullable;

/**
 * What the run has used.
 *
 * @param closedCost of processes whose cost no later result line will include
 * @param openCost as last reported by the present process or conversation
 */
public record RunTotals(
        long launches,
        long attempts,
        Work work,
        Cost closedCost,
        Cost openCost,
        @Nullable String cliVersion,
        @Nullable String model,
        @Nullable String commit) {
    static RunTotals inheriting(Progress earlier) {
        return new RunTotals(
                0,
                earlier.attempts(),
                earlier.work(),
                Cost.NONE,
                earlier.cost(),
                earlier.cliVersion(),
                earlier.model(),
                earlier.commit());
    }

    public Cost cost() {
        return closedCost.plus(openCost);
    }

    public RunTotals launched(boolean newAttempt, boolean costContinues) {
        return new RunTotals(
                launches + 1,
                attempts + (newAttempt ? 1 : 0),
                work,
                costContinues ? closedCost : cost(),
                costContinues ? openCost : Cost.NONE,
                cliVersion,
                model,
                commit);
    }

    /** A killed process's share is missing from later totals, so a smaller total never replaces a larger. */
    public RunTotals reported(Cost total) {
        return total.usd() < openCost.usd()
                ? this
                : new RunTotals(launches, attempts, work, closedCost, total, cliVersion, model, commit);
    }

    public RunTotals with(Work newWork) {
        return new RunTotals(launches, attempts, newWork, closedCost, openCost, cliVersion, model, commit);
    }

    public RunTotals using(@Nullable String newCliVersion, @Nullable String newModel) {
        return new RunTotals(launches, attempts, work, closedCost, openCost, newCliVersion, newModel, commit);
    }

    RunTotals at(String newCommit) {
        return new RunTotals(launches, attempts, work, closedCost, openCost, cliVersion, model, newCommit);
    }
}
