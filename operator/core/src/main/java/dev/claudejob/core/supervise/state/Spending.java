package dev.claudejob.core.supervise.state;

import dev.claudejob.core.cost.Metered;
import dev.claudejob.core.status.Cost;

/**
 * The run's cost: what the relay has counted, corrected by what the CLI has reported.
 *
 * @param closed reported by processes whose cost no later result line will include
 * @param open as last reported by the present process or conversation
 * @param blocked whether the relay has refused a request for the cost limit
 */
public record Spending(Metered metered, Cost correction, Cost closed, Cost open, boolean blocked) {
    static Spending inheriting(Cost earlier) {
        return new Spending(Metered.inheriting(earlier), Cost.NONE, Cost.NONE, earlier, false);
    }

    public Cost total() {
        return metered.total().plus(correction);
    }

    Spending launched(boolean reportsContinue) {
        return reportsContinue ? this : new Spending(metered, correction, closed.plus(open), Cost.NONE, blocked);
    }

    /** A killed process's share is missing from later totals, so a smaller total never replaces a larger. */
    public Spending reported(Cost total) {
        return total.usd() < open.usd()
                ? this
                : new Spending(metered, metered.correctionBy(closed.plus(total)), closed, total, blocked);
    }

    public Spending counted(Metered now) {
        return new Spending(now, correction, closed, open, blocked);
    }

    public Spending afterBlock() {
        return new Spending(metered, correction, closed, open, true);
    }
}
