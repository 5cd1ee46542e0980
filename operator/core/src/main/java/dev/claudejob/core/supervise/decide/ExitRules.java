package dev.claudejob.core.supervise.decide;

import static java.util.Objects.requireNonNullElse;

import dev.claudejob.core.Times;
import dev.claudejob.core.schedule.GoDuration;
import dev.claudejob.core.status.Reason;
import dev.claudejob.core.status.StatusSummary;
import dev.claudejob.core.stream.StreamEvent.Outcome;
import dev.claudejob.core.supervise.plan.RunPlan;
import dev.claudejob.core.supervise.state.Exit;
import dev.claudejob.core.supervise.state.Fault;
import dev.claudejob.core.supervise.state.Launch;
import dev.claudejob.core.supervise.state.Outage;
import dev.claudejob.core.supervise.state.RunState;
import dev.claudejob.core.supervise.state.RunTotals;
import dev.claudejob.core.supervise.state.Stage;
import dev.claudejob.core.supervise.state.Stop;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** What the end of a process means: a verdict, or a rest before the next launch. */
final class ExitRules {

    private static final Duration LONGEST_REST = Duration.ofSeconds(15);

    private ExitRules() {}

    static RunState apply(RunPlan plan, RunState before, Launch launch, Exit exit, Instant at) {
        Launch.Result result = launch.result();
        Stop stop = launch.stop();
        boolean heldBack = stop != null && stop.heldBack();
        RunTotals totals = before.totals();
        RunState state = result == null || heldBack
                ? before
                : before.with(totals.with(totals.work().plusFailures(List.of(), result.failedSubagents())));

        // An answer that arrived just as we signalled is still an answer, and has been paid for.
        boolean unfit = stop != null && stop.why() == Stop.Why.UNFIT;
        if (result != null && result.outcome() == Outcome.ANSWERED && !heldBack && !unfit) {
            return plan.workspace().check() == null
                    ? state.endedWith(Verdicts.answered(plan, state), result.answer(), at)
                    : state.with(new Stage.Checking(result.answer(), at));
        }
        if (stop != null && stop.why() != Stop.Why.LINGERING) {
            return stopped(plan, state, launch, stop, at);
        }
        if (stop == null && exit.killedForMemory()) {
            return state.endedWith(StatusSummary.outOfMemory(plan.cli().memoryLimit()), null, at);
        }
        if (result == null) {
            return unfinished(state, launch, exit, exit.stderr(), at);
        }
        return switch (result.outcome()) {
            case ANSWERED, EMPTY -> state.endedWith(Verdicts.emptyAnswer(), null, at);
            case UNSTRUCTURED ->
                state.endedWith(Verdicts.unstructured(result.answer().text()), null, at);
            case MAX_TURNS ->
                launch.order().mode().failsFast()
                        ? state.with(new Stage.Resting(false))
                        : state.endedWith(Verdicts.maxTurns(plan), null, at);
            case MAX_COST -> state.endedWith(Verdicts.costLimit(plan, state), null, at);
            case API_ERROR -> gaveUp(state, launch, at);
            case ABORTED ->
                unfinished(state, launch, exit, launch.exchange().error().text(), at);
        };
    }

    private static RunState stopped(RunPlan plan, RunState state, Launch launch, Stop stop, Instant at) {
        if (stop.verdict() != null) {
            return state.endedWith(stop.verdict(), null, at);
        }
        return switch (stop.why()) {
            case HUNG ->
                setback(
                        state,
                        launch,
                        Fault.of(
                                Reason.Hung,
                                "silent for " + GoDuration.format(plan.limits().idleTimeout())),
                        true,
                        at);
            case TRY_NOW ->
                state.with(new Stage.Resting(false)).with(state.waits().tryingAt(at));
            case END_RUN, UNFIT, LINGERING, POD_STOPPING -> state.with(new Stage.Resting(false));
        };
    }

    private static RunState gaveUp(RunState state, Launch launch, Instant at) {
        Fault fault = Fault.of(launch.exchange().error());
        if (fault.cause().needsPerson()) {
            return state.endedWith(Verdicts.needsPerson(fault), null, at);
        }
        // Unlike an outage, a reply that breaks off costs money each time, so it spends an attempt.
        return setback(
                state, launch, fault, fault.status() == 0 && launch.exchange().replyOpen(), at);
    }

    private static RunState unfinished(RunState state, Launch launch, Exit exit, String lastWords, Instant at) {
        boolean signalled = exit.code() > 128;
        if (launch.activity().initialised() || signalled) {
            return setback(
                    state,
                    launch,
                    Fault.of(Reason.NoResult, ("exit code " + exit.code() + " " + lastWords).strip()),
                    true,
                    at);
        }
        return state.endedWith(Verdicts.neverBegan(launch.order(), exit, lastWords), null, at);
    }

    private static RunState setback(RunState state, Launch launch, Fault fault, boolean newAttempt, Instant at) {
        Outage outage = state.waits().progressed() ? null : state.waits().latest();
        long seconds = Math.min(1L << (outage == null ? 0 : outage.relaunches().size()), LONGEST_REST.toSeconds());
        Instant nextTry = Times.later(at.plusSeconds(seconds), requireNonNullElse(fault.notBefore(), at));
        var failure = new Outage.Failure(
                fault, Times.earlier(launch.activity().workingSince(), at), at, nextTry, Outage.Retrier.SIDECAR);
        return state.with(new Stage.Resting(newAttempt)).with(state.waits().failed(failure));
    }
}
