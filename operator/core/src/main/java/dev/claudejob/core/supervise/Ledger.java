package dev.claudejob.core.supervise;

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
record Ledger(
        long launches,
        long attempts,
        Work work,
        Cost closedCost,
        Cost openCost,
        @Nullable String cliVersion,
        @Nullable String model,
        @Nullable String commit) {
    static Ledger inheriting(Progress earlier) {
        return new Ledger(
                0,
                earlier.attempts(),
                earlier.work(),
                Cost.NONE,
                earlier.cost(),
                earlier.cliVersion(),
                earlier.model(),
                earlier.commit());
    }

    Cost cost() {
        return closedCost.plus(openCost);
    }

    Ledger launched(boolean newAttempt, boolean costContinues) {
        return new Ledger(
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
    Ledger reported(Cost total) {
        return total.usd() < openCost.usd()
                ? this
                : new Ledger(launches, attempts, work, closedCost, total, cliVersion, model, commit);
    }

    Ledger with(Work newWork) {
        return new Ledger(launches, attempts, newWork, closedCost, openCost, cliVersion, model, commit);
    }

    Ledger using(@Nullable String newCliVersion, @Nullable String newModel) {
        return new Ledger(launches, attempts, work, closedCost, openCost, newCliVersion, newModel, commit);
    }

    Ledger at(String newCommit) {
        return new Ledger(launches, attempts, work, closedCost, openCost, cliVersion, model, newCommit);
    }
}
