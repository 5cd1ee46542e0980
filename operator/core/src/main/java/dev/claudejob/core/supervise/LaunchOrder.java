package dev.claudejob.core.supervise;

import static java.util.Objects.requireNonNullElse;

import dev.claudejob.core.Times;
import dev.claudejob.core.budget.Budget;
import dev.claudejob.core.status.Work;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How to start the CLI once.
 *
 * @param number counts from 1 in each pod
 * @param resume whether it continues the conversation rather than receives the prompt
 */
public record LaunchOrder(
        long number,
        Mode mode,
        boolean resume,
        Map<String, String> variables,
        @Nullable Double costLeftUSD,
        @Nullable Long turnsLeft) {
    /** So that a subagent, which the sidecar cannot resume, outlives a blip late in the run. */
    private static final Duration LEAST_SLACK_ON_RELAUNCH = Duration.ofSeconds(30);

    public enum Mode {
        NORMAL,
        /** Gives up at the first 429, because only its last words tell a spend cap from a rate limit. If it is answered instead it stops after that turn, so that the rest of the work has a real budget. */
        FAIL_FAST,
        /** Has no caps, because only by starting to wait does it tell an API key's reset time. */
        UNCAPPED,
        /** As {@link #FAIL_FAST}, for an outage's last try: only a CLI that gives up by itself tells its telemetry. */
        LAST_WORD;

        boolean failsFast() {
            return this == FAIL_FAST || this == LAST_WORD;
        }
    }

    static LaunchOrder derive(RunPlan plan, Ledger ledger, Mode mode, Instant now) {
        Work work = ledger.work();
        Instant asOf = ledger.launches() == 0
                ? now
                : Times.earlier(now, plan.window().slackEnd(work.worked()).minus(LEAST_SLACK_ON_RELAUNCH));
        Budget budget = Budget.derive(plan.window(), work.worked(), asOf);
        // A release with only one of the caps would cut a usage wait short and hide its length.
        boolean capped = plan.cli().version().hasWaitCaps();
        Map<String, String> variables = switch (mode) {
            case NORMAL -> capped ? budget.variables() : Budget.variables(true, 0, 0, budget.maxRetries());
            case UNCAPPED -> Budget.variables(true, 0, 0, budget.maxRetries());
            case LAST_WORD -> capped ? Budget.variables(true, 1, 1, 0) : Budget.variables(false, 0, 0, 0);
            case FAIL_FAST ->
                capped ? Budget.variables(true, 1, 1, budget.maxRetries()) : Budget.variables(false, 0, 0, 0);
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
                ledger.launches() + 1,
                mode,
                plan.resume() || answeredHere,
                variables,
                maxCost == null ? null : maxCost - ledger.cost().usd(),
                turnsLeft);
    }

    long maxWaitMs() {
        return Long.parseLong(variables.getOrDefault(Budget.MAX_WAIT, "0"));
    }
}
