package dev.claudejob.core.supervise.decide;

import static dev.claudejob.core.supervise.decide.TestPlans.START;
import static org.assertj.core.api.Assertions.assertThat;

import dev.claudejob.core.Json;
import dev.claudejob.core.status.Cost;
import dev.claudejob.core.status.Reason;
import dev.claudejob.core.status.Report;
import dev.claudejob.core.stream.ApiError;
import dev.claudejob.core.stream.StreamEvent;
import dev.claudejob.core.supervise.plan.RunPlan;
import dev.claudejob.core.supervise.state.Exit;
import dev.claudejob.core.supervise.state.RunState;
import dev.claudejob.core.supervise.state.Stop;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A suite's run, with a check and a minute of working time. */
class CaseRulesTest {
    private final RunPlan plan = TestPlans.with(
            TestPlans.of("2.1.358"),
            "{'purpose': {'@type': 'SuiteCase', 'timeout': 60}, 'workspace': {'check': 'true'}}");
    private final RunState launched = TestPlans.launched(plan);

    @Test
    void aToolUsesUpTheTimeoutButASubagentsCallDoesNot() {
        Instant late = START.plusSeconds(61);

        assertThat(((Action.Interrupt) Supervisor.decide(
                                plan,
                                Transitions.afterLine(
                                        launched, plan, new StreamEvent.Reply("1", "m", 1, 0, false), START),
                                late))
                        .verdict()
                        .reason())
                .isEqualTo(Reason.CaseTimeout);
        assertThat(Supervisor.decide(
                        plan,
                        Transitions.afterLine(launched, plan, new StreamEvent.Reply("1", "m", 1, 1, false), START),
                        late))
                .isEqualTo(new Action.Wait());
    }

    @Test
    void aRequestThatStallsUntilItIsCutLeavesTheTimeoutToTheResumedLaunch() {
        RunState state = Transitions.afterLine(launched, plan, new StreamEvent.Reply("1", "m", 1, 0, false), START);
        state = Transitions.afterLine(state, plan, new StreamEvent.ToolResult(false), START.plusSeconds(10));
        Instant cut = START.plusSeconds(10).plus(plan.limits().idleTimeout());

        assertThat(Supervisor.decide(plan, state, cut.minusSeconds(1))).isEqualTo(new Action.Wait());
        Action interrupt = Supervisor.decide(plan, state, cut);
        assertThat(interrupt).isEqualTo(new Action.Interrupt(Stop.Why.HUNG, null));

        state = Transitions.after(state, plan, interrupt, cut);
        state = Transitions.afterExit(state, plan, new Exit(0, false, ""), cut);
        Instant resumed = cut.plusSeconds(1);
        state = Transitions.after(state, plan, Supervisor.decide(plan, state, resumed), resumed);
        state = Transitions.afterLine(state, plan, new StreamEvent.Reply("2", "m", 1, 0, false), resumed);
        assertThat(Supervisor.decide(plan, state, resumed.plusSeconds(49))).isEqualTo(new Action.Wait());
        assertThat(((Action.Interrupt) Supervisor.decide(plan, state, resumed.plusSeconds(50)))
                        .verdict()
                        .reason())
                .isEqualTo(Reason.CaseTimeout);
    }

    @Test
    void anAnswerFromAnotherModelDoesNotCount() {
        RunState ended =
                answered(Transitions.afterLine(launched, plan, new StreamEvent.ModelSwitch("older", false), START));

        assertThat(Reporter.report(plan, ended, START).summary().reason()).isEqualTo(Reason.ModelNotFound);
    }

    @Test
    void theAnswerIsReportedDuringTheCheckAndKeptWhenThatHangs() {
        RunState checking = Json.read(Json.write(answered(launched)), RunState.class);
        Instant late = START.plusSeconds(60);

        Report ended = Reporter.report(
                plan, Transitions.after(checking, plan, Supervisor.decide(plan, checking, late), late), late);

        assertThat(Reporter.report(plan, checking, START).answer().text()).isEqualTo("Done.");
        assertThat(ended.summary().reason() + " " + ended.answer().text()).isEqualTo("CheckFailed Done.");
    }

    private RunState answered(RunState state) {
        state = Transitions.afterLine(
                state,
                plan,
                new StreamEvent.Result(
                        StreamEvent.Outcome.ANSWERED, "Done.", false, ApiError.NONE, Cost.NONE, List.of(), 0),
                START);
        return Transitions.afterExit(state, plan, new Exit(0, false, ""), START);
    }
}
