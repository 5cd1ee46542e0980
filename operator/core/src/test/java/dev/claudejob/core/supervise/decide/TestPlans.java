package dev.claudejob.core.supervise.decide;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.claudejob.core.CliVersion;
import dev.claudejob.core.Json;
import dev.claudejob.core.budget.Budget;
import dev.claudejob.core.budget.Window;
import dev.claudejob.core.status.Progress;
import dev.claudejob.core.supervise.plan.RunPlan;
import dev.claudejob.core.supervise.state.RunState;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/** Plans for tests: three hours from {@link #START}, of which the work takes one. */
final class TestPlans {
    static final Instant START = Instant.parse("2027-01-02T06:00:00Z");

    private TestPlans() {}

    static RunPlan of(String version) {
        return of(version, new Window(START.plus(Duration.ofHours(3)), Duration.ofHours(1)), RunPlan.Limits.DEFAULT);
    }

    static RunPlan of(String version, Window window, RunPlan.Limits limits) {
        return RunPlan.parse(Json.write(Map.of(
                "sessionId",
                "session",
                "cli",
                Map.of("version", CliVersion.parse(version), "memoryLimit", "1Gi"),
                "window",
                window,
                "limits",
                limits,
                "budget",
                Budget.derive(window, Duration.ZERO, START),
                "inherited",
                Progress.NONE)));
    }

    /** The plan with more, as JSON in single quotes. */
    static RunPlan with(RunPlan plan, String more) {
        try {
            JsonNode whole = Json.MAPPER.valueToTree(plan);
            return RunPlan.parse(Json.MAPPER
                    .readerForUpdating(whole)
                    .readValue(more.replace('\'', '"'))
                    .toString());
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    static RunState launched(RunPlan plan) {
        RunState ready = RunState.initial(plan).afterPreparation();
        return Transitions.after(ready, plan, Supervisor.decide(plan, ready, START), START);
    }
}
