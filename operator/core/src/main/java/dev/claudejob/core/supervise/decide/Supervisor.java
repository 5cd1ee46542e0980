package dev.claudejob.core.supervise.decide;

import dev.claudejob.core.Times;
import dev.claudejob.core.status.Exhaustion;
import dev.claudejob.core.status.Reason;
import dev.claudejob.core.status.StatusSummary;
import dev.claudejob.core.supervise.plan.LaunchOrder;
import dev.claudejob.core.supervise.plan.LaunchOrder.Mode;
import dev.claudejob.core.supervise.plan.Purpose;
import dev.claudejob.core.supervise.plan.RunPlan;
import dev.claudejob.core.supervise.state.Fault;
import dev.claudejob.core.supervise.state.Launch;
import dev.claudejob.core.supervise.state.Outage;
import dev.claudejob.core.supervise.state.RunState;
import dev.claudejob.core.supervise.state.Stage;
import dev.claudejob.core.supervise.state.Stop;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Keeps the run-wide promise: decides, from the state and the time, when to launch, stop and give up. */
public final class Supervisor {
    private static final Action WAIT = new Action.Wait();

    /** Lets a key helper or a cloud credential refresh itself. */
    static final Duration CREDENTIAL_PATIENCE = Duration.ofSeconds(15);

    /** After this long, failures that do not say their cause are asked for it. */
    private static final Duration SUSPICION = Duration.ofSeconds(20);

    private static final Duration EXIT_PATIENCE = Duration.ofSeconds(10);

    /** A try that the CLI will make this soon is not worth a restart. */
    private static final Duration SOON = Duration.ofSeconds(2);

    /** A restart loses a subagent's context, so its own next try is worth a longer wait. */
    private static final Duration SOON_FOR_SUBAGENT = Duration.ofSeconds(45);

    private Supervisor() {}

    public static Action decide(RunPlan plan, RunState state, Instant now) {
        // The agent can forge the launcher's marker, so it holds back everything but the deadline.
        if (state.podStopping() && now.isBefore(plan.window().stopTime())) {
            return WAIT;
        }
        return switch (state.stage()) {
            case Stage.Preparing stage ->
                endOrWait(PreparationRules.verdict(plan, state, stage, tooLate(plan, state, now), now));
            case Stage.Checking stage -> endOrWait(CheckRules.overdue(plan, stage, now));
            case Stage.Resting(boolean newAttempt) -> betweenLaunches(plan, state, newAttempt, now);
            case Stage.Live(Launch launch) ->
                launch.stop() == null
                        ? whileRunning(plan, state, launch, now)
                        : whileStopping(plan, state, launch.stop(), now);
            case Stage.Ended _ -> WAIT;
        };
    }

    private static Action endOrWait(Optional<StatusSummary> verdict) {
        return verdict.isPresent() ? new Action.End(verdict.get()) : WAIT;
    }

    private static Action betweenLaunches(RunPlan plan, RunState state, boolean newAttempt, Instant now) {
        Outage outage = state.waits().ongoing();
        Mode mode = outage == null ? Mode.NORMAL : modeFor(plan, state, outage, now);
        LaunchOrder order = LaunchRules.next(plan, state, mode, now);
        Optional<StatusSummary> verdict = Verdicts.nothingLeftToSpend(plan, state, order)
                .or(() -> outage == null ? Optional.empty() : hopeless(plan, state, outage, now))
                .or(() -> newAttempt && outage != null ? outOfAttempts(plan, state, outage, now) : Optional.empty())
                .or(() -> tooLate(plan, state, now));
        if (verdict.isPresent()) {
            return new Action.End(verdict.get());
        }
        boolean due = outage == null
                || (mode != Mode.NORMAL && !outage.needsPerson())
                || Times.reached(now, nextTry(plan, state, outage));
        return due ? new Action.Start(order) : WAIT;
    }

    private static Action whileRunning(RunPlan plan, RunState state, Launch launch, Instant now) {
        Duration silence = Times.elapsed(launch.activity().quietSince(), now);
        boolean lastWordSaid = launch.result() != null && launch.activity().backgroundTasks() == 0;
        if (lastWordSaid && silence.compareTo(EXIT_PATIENCE) >= 0) {
            return new Action.Interrupt(Stop.Why.LINGERING, null);
        }
        if (Times.reached(now, plan.window().stopTime())) {
            return new Action.Interrupt(Stop.Why.END_RUN, Verdicts.outOfTime(plan, state, now));
        }
        if (plan.purpose() instanceof Purpose.SuiteCase(Duration caseTimeout)
                && !lastWordSaid
                && workingTime(state, launch, now).compareTo(caseTimeout) >= 0) {
            return new Action.Interrupt(Stop.Why.END_RUN, Verdicts.caseTimeout(caseTimeout));
        }
        Outage outage = lastWordSaid ? null : state.waits().ongoing();
        // Only a sleeping CLI is interrupted for an outage: a try under way may be succeeding.
        if (outage != null && now.isBefore(outage.last().nextTry())) {
            return whileSleeping(plan, state, launch, outage, now);
        }
        return silence.compareTo(plan.limits().idleTimeout()) >= 0 ? new Action.Interrupt(Stop.Why.HUNG, null) : WAIT;
    }

    /** A tool under way is the agent's doing. A request under way may yet prove to be an outage. */
    private static Duration workingTime(RunState state, Launch launch, Instant now) {
        boolean inTool = launch.activity().openTools() > 0 && !state.waits().open();
        return state.totals()
                .work()
                .worked()
                .plus(inTool ? Times.elapsed(launch.activity().workingSince(), now) : Duration.ZERO);
    }

    private static Action whileSleeping(RunPlan plan, RunState state, Launch launch, Outage outage, Instant now) {
        Optional<StatusSummary> verdict = hopeless(plan, state, outage, now);
        if (verdict.isPresent()) {
            return new Action.Interrupt(Stop.Why.END_RUN, verdict.get());
        }
        Instant ownTry = outage.last().nextTry();
        Instant lastTry = LastTry.of(plan, state, outage).at();
        boolean subagentWorked = launch.exchange().subagentRanTools();
        Instant soonEnough = Times.later(
                now.plus(SOON),
                Times.earlier(
                        lastTry.plus(subagentWorked ? SOON_FOR_SUBAGENT : SOON),
                        LastTry.latestPossible(plan.window())));
        boolean lastTryDue = Times.reached(now, lastTry)
                && (ownTry.isAfter(soonEnough)
                        || LastTry.of(plan, state, outage).spent(outage));
        boolean probeDue = probe(outage, now).isPresent() && !subagentWorked && ownTry.isAfter(now.plus(SOON));
        return lastTryDue || probeDue ? new Action.Interrupt(Stop.Why.TRY_NOW, null) : WAIT;
    }

    /** The launcher kills within seconds. If even that shows no exit, the outcome must still be recorded in time. */
    private static Action whileStopping(RunPlan plan, RunState state, Stop stop, Instant now) {
        boolean lastMoment = Times.reached(now, plan.window().deadline().minusSeconds(1));
        if (stop.verdict() != null || stop.why() == Stop.Why.LINGERING) {
            return lastMoment || Times.reached(now, stop.at().plus(EXIT_PATIENCE)) ? new Action.AssumeExit() : WAIT;
        }
        // A second process must not be launched beside one that may be alive.
        return lastMoment ? new Action.End(Verdicts.outOfTime(plan, state, now)) : WAIT;
    }

    /** Whether no try is due for so long, so that there is little to look for. */
    public static boolean asleepFor(RunPlan plan, RunState state, Instant now, Duration time) {
        Outage outage = state.waits().ongoing();
        return outage != null
                && !state.interrupting()
                && !state.ended()
                && nextTry(plan, state, outage).isAfter(now.plus(time));
    }

    /** When the next try will really be made, which for a long sleep is the last try. */
    static Instant nextTry(RunPlan plan, RunState state, Outage outage) {
        return Times.earlier(
                outage.last().nextTry(),
                Times.later(outage.last().at(), LastTry.of(plan, state, outage).at()));
    }

    private static Optional<StatusSummary> hopeless(RunPlan plan, RunState state, Outage outage, Instant now) {
        LastTry lastTry = LastTry.of(plan, state, outage);
        if (outage.needsPerson()) {
            Duration patience = awaitsWords(outage) ? SUSPICION.multipliedBy(2) : CREDENTIAL_PATIENCE;
            // The sidecar makes one more try as the patience ends.
            Instant asOf =
                    outage.last().by() == Outage.Retrier.SIDECAR ? outage.last().at() : now;
            boolean persists = Times.reached(asOf, outage.since().plus(patience)) || lastTry.spent(outage);
            return persists ? Optional.of(Verdicts.needsPerson(outage.last().fault())) : Optional.empty();
        }
        return lastTry.spent(outage) && !owesLastWord(plan, state, outage, now)
                ? Optional.of(Verdicts.exhausted(state, outage, lastTry.limit(), now))
                : Optional.empty();
    }

    /** The CLI names the cloud whose credentials it lacks only when it gives up. */
    private static boolean awaitsWords(Outage outage) {
        Fault fault = outage.last().fault();
        return fault.cause() == Reason.AuthenticationFailed
                && fault.status() == 0
                && fault.detail().isEmpty()
                && outage.last().by() != Outage.Retrier.SIDECAR;
    }

    private static Optional<StatusSummary> outOfAttempts(RunPlan plan, RunState state, Outage outage, Instant now) {
        return state.totals().attempts() >= plan.limits().maxAttempts()
                ? Optional.of(Verdicts.exhausted(state, outage, Exhaustion.Limit.MaxAttempts, now))
                : Optional.empty();
    }

    private static Optional<StatusSummary> tooLate(RunPlan plan, RunState state, Instant now) {
        boolean begun = state.totals().attempts() > 0;
        if (now.isBefore(plan.window().latestStart(begun))) {
            return Optional.empty();
        }
        return Optional.of(
                begun ? Verdicts.outOfTime(plan, state, now) : StatusSummary.notEnoughTime(plan.window(), now));
    }

    private static Mode modeFor(RunPlan plan, RunState state, Outage outage, Instant now) {
        if (owesLastWord(plan, state, outage, now)) {
            return Mode.LAST_WORD;
        }
        if (outage.needsPerson()) {
            return Mode.NO_RETRY;
        }
        Optional<Mode> probe = probe(outage, now);
        if (probe.isPresent()) {
            return probe.get();
        }
        // With an API key, a usage limit beyond the CLI's cap ends the process just as a plain 429 would.
        boolean mayHideReset = outage.last().fault().status() == 429
                && outage.last().fault().notBefore() == null
                && outage.last().by() == Outage.Retrier.SIDECAR
                && plan.cli().version().hasWaitCaps();
        return mayHideReset && !outage.relaunches().contains(Mode.UNCAPPED) ? Mode.UNCAPPED : Mode.NORMAL;
    }

    private static boolean owesLastWord(RunPlan plan, RunState state, Outage outage, Instant now) {
        return plan.cli().telemetry() != null
                && outage.cause().kind() == Reason.Kind.Outage
                && outage.last().by() != Outage.Retrier.SIDECAR
                && outage.last().fault().notBefore() == null
                && !outage.relaunches().contains(Mode.LAST_WORD)
                && Times.reached(now, LastTry.of(plan, state, outage).at())
                && now.isBefore(plan.window().stopTime().minus(SOON));
    }

    /** The CLI's retries do not tell a spend cap from a rate limit, nor a wrong cloud identity from a network fault. */
    private static Optional<Mode> probe(Outage outage, Instant now) {
        Fault fault = outage.last().fault();
        Mode mode = switch (fault.cause()) {
            case RateLimited -> fault.paced() ? null : Mode.FAIL_FAST;
            case NetworkError -> fault.detail().isEmpty() ? Mode.NO_RETRY : null;
            case AuthenticationFailed -> awaitsWords(outage) ? Mode.NO_RETRY : null;
            default -> null;
        };
        return Optional.ofNullable(mode)
                .filter(probe -> !outage.relaunches().contains(probe))
                .filter(_ -> Times.reached(now, outage.since().plus(SUSPICION)));
    }
}
