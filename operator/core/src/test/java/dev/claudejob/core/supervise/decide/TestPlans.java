package dev.claudejob.core.supervise.decide;

import dev.claudejob.core.CliVersion;
import dev.claudejob.core.budget.Budget;
import dev.claudejob.core.budget.Window;
import dev.claudejob.core.status.Progress;
import dev.claudejob.core.supervise.plan.RunOptions;
import dev.claudejob.core.supervise.plan.RunPlan;
import dev.claudejob.core.supervise.state.RunState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Plans for tests: three hours from {@link #START}, of which the work takes one. */
final class TestPlans {
    static final Instant START = Instant.parse("2027-01-02T06:00:00Z");

    private TestPlans() {}

    static RunPlan of(String version) {
        return of(version, new Window(START.plus(Duration.ofHours(3)), Duration.ofHours(1)), RunPlan.Limits.DEFAULT);
    }

    static RunPlan of(String version, Window window, RunPlan.Limits limits) {
        var cli = new RunPlan.Cli(CliVersion.parse(version), null, List.of(), null, false, "1Gi");
        return new RunPlan(
                "session",
                cli,
                window,
                limits,
                Budget.derive(window, Duration.ZERO, START),
                Progress.NONE,
                false,
                RunOptions.NONE);
    }

    static RunState launched(RunPlan plan) {
        RunState ready = RunState.initial(plan).afterPreparation();
        return Transitions.after(ready, plan, Supervisor.decide(plan, ready, START), START);
    }
}
