package dev.claudejob.core.supervise;

import static dev.claudejob.core.supervise.TestPlans.START;
import static org.assertj.core.api.Assertions.assertThat;

import dev.claudejob.core.Json;
import dev.claudejob.core.status.Cost;
import dev.claudejob.core.status.Progress;
import dev.claudejob.core.status.Reason;
import dev.claudejob.core.status.Report;
import dev.claudejob.core.stream.ApiError;
import dev.claudejob.core.stream.StreamEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A suite's run, with a check and a minute of working time. */
class CaseRulesTest {
    private final RunPlan plain = TestPlans.of("2.1.358");
    private final RunPlan plan = new RunPlan(
            "session",
            plain.cli(),
            plain.window(),
            plain.limits(),
            plain.budget(),
            Progress.NONE,
            false,
            new RunOptions(
                    null,
                    null,
                    null,
                    "true",
                    Map.of(),
                    false,
                    null,
                    RunOptions.NONE.transcript(),
                    Duration.ofMinutes(1)));
    private final RunState launched = TestPlans.launched(plan);

    @Test
    void aToolUsesUpTheTimeoutButASubagentsCallDoesNot() {
        Instant late = START.plusSeconds(61);

        assertThat(((Action.Interrupt) Supervisor.decide(plan, launched.afterLine(plan, new StreamEvent.Reply("1", "m", 1, 0, false), START), late)).verdict().reason())
                .isEqualTo(Reason.CaseTimeout);
        assertThat(Supervisor.decide(plan, launched.afterLine(plan, new StreamEvent.Reply("1", "m", 1, 1, false), START), late))
                .isEqualTo(new Action.Wait());
    }

    @Test
    void aRequestThatStallsUntilItIsCutLeavesTheTimeoutToTheResumedLaunch() {
        RunState state = launched.afterLine(plan, new StreamEvent.Reply("1", "m", 1, 0, false), START)
                .afterLine(plan, new StreamEvent.ToolResult(false), START.plusSeconds(10));
        Instant cut = START.plusSeconds(10).plus(plan.limits().idleTimeout());

        assertThat(Supervisor.decide(plan, state, cut.minusSeconds(1))).isEqualTo(new Action.Wait());
        Action interrupt = Supervisor.decide(plan, state, cut);
        assertThat(interrupt).isEqualTo(new Action.Interrupt(Stop.Why.HUNG, null));

        state = state.after(plan, interrupt, cut).afterExit(plan, new Exit(0, false, ""), cut);
        Instant resumed = cut.plusSeconds(1);
        state = state.after(plan, Supervisor.decide(plan, state, resumed), resumed)
                .afterLine(plan, new StreamEvent.Reply("2", "m", 1, 0, false), resumed);
        assertThat(Supervisor.decide(plan, state, resumed.plusSeconds(49))).isEqualTo(new Action.Wait());
        assertThat(((Action.Interrupt) Supervisor.decide(plan, state, resumed.plusSeconds(50))).verdict().reason())
                .isEqualTo(Reason.CaseTimeout);
    }

    @Test
    void anAnswerFromAnotherModelDoesNotCount() {
        RunState ended = answered(launched.afterLine(plan, new StreamEvent.ModelSwitch("older"), START));

        assertThat(Reporter.report(plan, ended, START).standing().reason()).isEqualTo(Reason.ModelNotFound);
    }

    @Test
    void theAnswerIsReportedDuringTheCheckAndKeptWhenThatHangs() {
        RunState checking = Json.read(Json.write(answered(launched)), RunState.class);
        Instant late = START.plusSeconds(60);

        Report ended = Reporter.report(plan, checking.after(plan, Supervisor.decide(plan, checking, late), late), late);

        assertThat(Reporter.report(plan, checking, START).answer().text()).isEqualTo("Done.");
        assertThat(ended.standing().reason() + " " + ended.answer().text()).isEqualTo("CheckFailed Done.");
    }

    private RunState answered(RunState state) {
        return state.afterLine(
                        plan,
                        new StreamEvent.Result(
                                StreamEvent.Outcome.ANSWERED, "Done.", false, ApiError.NONE, Cost.NONE, List.of(), 0),
                        START)
                .afterExit(plan, new Exit(0, false, ""), START);
    }
}
