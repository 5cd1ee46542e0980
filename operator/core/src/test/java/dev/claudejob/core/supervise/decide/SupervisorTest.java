package dev.claudejob.core.supervise.decide;

import static org.assertj.core.api.Assertions.assertThat;

import dev.claudejob.core.budget.Window;
import dev.claudejob.core.status.Cost;
import dev.claudejob.core.status.Phase;
import dev.claudejob.core.status.Reason;
import dev.claudejob.core.status.StatusSummary;
import dev.claudejob.core.status.Tokens;
import dev.claudejob.core.stream.ApiError;
import dev.claudejob.core.stream.StreamEvent;
import dev.claudejob.core.stream.StreamEvent.Outcome;
import dev.claudejob.core.supervise.plan.LaunchOrder;
import dev.claudejob.core.supervise.plan.RunPlan;
import dev.claudejob.core.supervise.state.Exit;
import dev.claudejob.core.supervise.state.RunState;
import dev.claudejob.core.supervise.state.Stop;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SupervisorTest {
    private static final StreamEvent INIT = new StreamEvent.Init("2.1.358", "model", List.of());
    private static final StreamEvent TOOL_CALL = new StreamEvent.Reply("1", "model", 1, 0, false);
    private static final Action WAIT = new Action.Wait();

    private RunPlan plan = TestPlans.of("2.1.358");
    private RunState state = TestPlans.launched(plan);

    @ParameterizedTest
    @CsvSource({"7259, Start", "7261, End"})
    void aRunStartsUpToAMinuteLate(long seconds, String action) {
        state = RunState.initial(plan).afterPreparation();

        assertThat(decide(seconds).getClass().getSimpleName()).isEqualTo(action);
    }

    @Test
    void aBlipAfterPaidWorkGetsThirtySecondsWithNoSlackLeft() {
        plan = TestPlans.of("2.1.292", new Window(at(3600), Duration.ofHours(1)), RunPlan.Limits.DEFAULT);
        state = TestPlans.launched(plan);
        line(100, TOOL_CALL);
        line(101, retry(529, 1, 8));
        line(109, retry(529, 2, 100));

        assertThat(decide(130)).isEqualTo(WAIT);
        assertThat(decide(131)).isEqualTo(new Action.Interrupt(Stop.Why.TRY_NOW, null));
    }

    @Test
    void aTryThatMayBeSucceedingIsNotInterruptedForTheSlack() {
        line(7000, retry(529, 9, 190));

        assertThat(decide(7300)).isEqualTo(WAIT);
    }

    @Test
    void ourOwnSignalDoesNotChangeAGoodResult() {
        line(1, INIT, result(Outcome.ANSWERED, 1));
        assertThat(act(11)).isEqualTo(new Action.Interrupt(Stop.Why.LINGERING, null));
        line(12, result(Outcome.ABORTED, 1));

        assertThat(exit(12, 137).reason()).isEqualTo(Reason.Completed);
    }

    @Test
    void anAnswerStandsThoughNoExitIsEverReported() {
        line(1, INIT, result(Outcome.ANSWERED, 1));
        act(11);
        act(21);

        assertThat(Reporter.report(plan, state, at(21)).summary().reason()).isEqualTo(Reason.Completed);
    }

    @Test
    void aForgedTerminationDoesNotOutlastTheDeadline() {
        state = state.afterPodStopping(at(1));

        assertThat(((Action.End) decide(10_799)).verdict().reason()).isEqualTo(Reason.DeadlineExceeded);
    }

    @Test
    void aSuccessThatOurSignalShookLooseIsNone() {
        line(1, INIT, new StreamEvent.BackgroundTasks(1));
        act(10_795);
        line(10_796, new StreamEvent.BackgroundTasks(0), result(Outcome.ANSWERED, 1));

        assertThat(exit(10_796, 0).reason()).isEqualTo(Reason.DeadlineExceeded);
    }

    @Test
    void aResultFollowedByMoreWorkAndACrashIsNoSuccess() {
        line(1, INIT, result(Outcome.ANSWERED, 1), INIT, TOOL_CALL);

        assertThat(exit(2, 1).phase()).isEqualTo(Phase.Waiting);
    }

    @ParameterizedTest
    @CsvSource({"2.1.276, 4", "2.1.277, 3"})
    void costIsAddedUpAsTheReleaseReportsIt(String version, double total) {
        plan = TestPlans.of(version);
        line(1, INIT, TOOL_CALL, result(Outcome.API_ERROR, 1));
        exit(1, 1);
        assertThat(((Action.Start) act(2)).order().resume()).isTrue();
        line(3, result(Outcome.ANSWERED, 3));

        assertThat(state.totals().cost().usd()).isEqualTo(total);
    }

    @Test
    void aSubagentsUsageWaitIsCountedOnce() {
        StreamEvent.Retry top = retry(429, 1, 600);
        line(1, new StreamEvent.Retry(top.error(), 1, top.delay(), "a1"), top);
        line(31, retry(429, 1, 570));

        assertThat(Reporter.report(plan, state, at(31)).progress().retry().count())
                .isEqualTo(1);
    }

    @Test
    void aKillForMemoryIsResumedAndTheModelIsToldWhy() {
        line(1, INIT, TOOL_CALL);
        state = Transitions.afterExit(state, plan, new Exit(137, true, ""), at(2));

        LaunchOrder order = ((Action.Start) act(3)).order();
        assertThat(List.of(order.resume(), order.outOfMemory())).containsOnly(true);
        assertThat(state.totals().attempts()).isEqualTo(2);
    }

    @Test
    void aKillForMemoryBeforeAnyToolIsFinal() {
        line(1, INIT);

        assertThat(Reporter.report(plan, Transitions.afterExit(state, plan, new Exit(137, true, ""), at(2)), at(2))
                        .summary()
                        .message())
                .contains("memory limit of 1Gi");
        assertThat(exit(2, 137).phase()).isEqualTo(Phase.Waiting);
    }

    @Test
    void aDownloadIsRetriedUntilTheSlackEnds() {
        state = RunState.initial(plan).afterStepFailed("a").afterStepFailed("b").afterStepFailed("refused");

        assertThat(decide(7199)).isEqualTo(WAIT);
        assertThat(((Action.End) decide(7200)).verdict().message()).contains("refused");
    }

    private static StreamEvent.Retry retry(int status, int attempt, long seconds) {
        return new StreamEvent.Retry(
                new ApiError(status, "", "", "", "", ApiError.Rejection.NONE, ""),
                attempt,
                Duration.ofSeconds(seconds),
                "");
    }

    private static StreamEvent result(Outcome outcome, double usd) {
        return new StreamEvent.Result(outcome, "text", false, ApiError.NONE, new Cost(usd, Tokens.NONE), List.of(), 0);
    }

    private void line(long seconds, StreamEvent... events) {
        for (StreamEvent event : events) {
            state = Transitions.afterLine(state, plan, event, at(seconds));
        }
    }

    private StatusSummary exit(long seconds, int code) {
        state = Transitions.afterExit(state, plan, new Exit(code, false, ""), at(seconds));
        return Reporter.report(plan, state, at(seconds)).summary();
    }

    private Action decide(long seconds) {
        return Supervisor.decide(plan, state, at(seconds));
    }

    private Action act(long seconds) {
        Action action = decide(seconds);
        state = Transitions.after(state, plan, action, at(seconds));
        return action;
    }

    private static Instant at(long seconds) {
        return TestPlans.START.plusSeconds(seconds);
    }

    @Test
    void theWorkIsStoppedFiveSecondsBeforeTheDeadline() {
        line(10_000, INIT, TOOL_CALL);

        assertThat(decide(10_794)).isEqualTo(WAIT);
        assertThat(((Action.Interrupt) decide(10_795)).verdict().reason()).isEqualTo(Reason.DeadlineExceeded);
    }
}
