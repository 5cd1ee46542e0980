package dev.claudejob.core.supervise.decide;

import static java.util.Objects.requireNonNullElse;

import dev.claudejob.core.Times;
import dev.claudejob.core.budget.Budget;
import dev.claudejob.core.status.Reason;
import dev.claudejob.core.status.Work;
import dev.claudejob.core.supervise.plan.LaunchOrder;
import dev.claudejob.core.supervise.plan.RunPlan;
import dev.claudejob.core.supervise.state.Outage;
import dev.claudejob.core.supervise.state.RunState;
import dev.claudejob.core.supervise.state.RunTotals;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/** What the next launch of the CLI is given, out of what the run has left. */
final class LaunchRules {
    /** So that a subagent outlives a blip late in the run. */
    private static final Duration LEAST_SLACK_ON_RELAUNCH = Duration.ofSeconds(30);

    private LaunchRules() {}

    static LaunchOrder next(RunPlan plan, RunState state, LaunchOrder.Mode mode, Instant now) {
        RunTotals totals = state.totals();
        Outage outage = state.waits().ongoing();
        Work work = totals.work();
        Instant asOf = totals.launches() == 0
                ? now
                : Times.earlier(now, plan.window().slackEnd(work.worked()).minus(LEAST_SLACK_ON_RELAUNCH));
        Budget budget = Budget.derive(plan.window(), work.worked(), asOf);
        // A release with only one of the caps would cut a usage wait short and hide its length.
        boolean capped = plan.cli().version().hasWaitCaps();
        Map<String, String> variables = switch (mode) {
            case NORMAL -> capped ? budget.variables() : Budget.variables(true, 0, 0, budget.maxRetries());
            case LAST_WORD, PROBE -> capped ? Budget.variables(true, 1, 1, 0) : Budget.variables(false, 0, 0, 0);
        };
        // Until the model has answered there is nothing to keep, and the CLI may not have saved the prompt yet.
        boolean answeredHere = work.turns() > plan.inherited().work().turns() || work.mayHaveRunTools();
        Double maxCost = plan.limits().maxCostUSD();
        Long maxTurns = plan.limits().maxTurns();
        Long turnsLeft = maxTurns == null ? null : maxTurns - work.turns();
        if (mode.failsFast()) {
            turnsLeft = Math.min(1, requireNonNullElse(turnsLeft, 1L));
        }
        return new LaunchOrder(
                totals.launches() + 1,
                mode,
                plan.resume() || answeredHere,
                outage != null && outage.cause() == Reason.OutOfMemory,
                state.subagents().interrupted(),
                variables,
                maxCost == null ? null : maxCost - totals.cost().usd(),
                turnsLeft);
    }
}
