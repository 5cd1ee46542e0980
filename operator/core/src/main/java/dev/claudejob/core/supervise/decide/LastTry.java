package dev.claudejob.core.supervise.decide;

import static java.util.Objects.requireNonNullElse;

import dev.claudejob.core.Times;
import dev.claudejob.core.budget.Window;
import dev.claudejob.core.status.Exhaustion.Limit;
import dev.claudejob.core.status.Reason;
import dev.claudejob.core.supervise.plan.Purpose;
import dev.claudejob.core.supervise.plan.RunPlan;
import dev.claudejob.core.supervise.state.Outage;
import dev.claudejob.core.supervise.state.RunState;
import dev.claudejob.core.supervise.state.Waited;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** When an outage gets its last try, and which limit says so. */
record LastTry(Instant at, Limit limit) {
    /** A try any closer to the stop could not be launched and answered. */
    private static final Duration TIME_TO_TRY = Duration.ofSeconds(5);

    static Instant latestPossible(Window window) {
        return window.stopTime().minus(TIME_TO_TRY);
    }

    static LastTry of(RunPlan plan, RunState state, Outage outage) {
        Instant slackEnd = plan.window().slackEnd(state.totals().work().worked());
        Instant withGrace = Times.later(slackEnd, requireNonNullElse(outage.graceEnd(), slackEnd));
        var bySlack = new LastTry(Times.earlier(withGrace, latestPossible(plan.window())), Limit.Slack);
        Waited waited = state.waits().waited();
        if (outage.cause() == Reason.UsageLimit) {
            return bySlack.orSooner(
                    waited.until().minus(waited.onUsageLimits()),
                    plan.limits().maxUsageLimitWait(),
                    Limit.MaxUsageLimitWait);
        }
        Instant start = waited.until().minus(waited.onOthers());
        return outage.last().fault().outage()
                ? bySlack.orSooner(start, plan.limits().maxOverloadWait(), Limit.MaxOverloadWait)
                        .orSooner(start, yieldsAfter(plan, state, outage), Limit.CaseTimeout)
                : bySlack;
    }

    /**
     * A fault that may be one case's own must not keep the rest of a suite from its turn. The run yields only while it has nothing to lose. An overload is everyone's, and is waited out.
     */
    private static @Nullable Duration yieldsAfter(RunPlan plan, RunState state, Outage outage) {
        return state.totals().work().turns() == 0
                        && outage.cause() != Reason.Overloaded
                        && plan.purpose() instanceof Purpose.SuiteCase(Duration timeout)
                ? timeout
                : null;
    }

    /** Whether it has been made, or would come before the fault can end. Every fault is retried at least once. */
    boolean spent(Outage outage) {
        Instant resetsAt = outage.last().fault().resetsAt();
        return (resetsAt != null && resetsAt.isAfter(at))
                || (outage.failures() > 1 && Times.reached(outage.last().triedAt(), at));
    }

    /** @param start when the waits that count against the limit would have begun, had they come in one piece */
    private LastTry orSooner(Instant start, @Nullable Duration allowed, Limit other) {
        return allowed != null && start.plus(allowed).isBefore(at) ? new LastTry(start.plus(allowed), other) : this;
    }
}
