package dev.claudejob.controller.job;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.claudejob.api.Conditions;
import dev.claudejob.api.job.ClaudeJob;
import dev.claudejob.api.job.JobStatus;
import dev.claudejob.api.job.Notifications;
import dev.claudejob.api.job.ValidJob;
import dev.claudejob.api.run.ClaudeRun;
import dev.claudejob.api.run.RunStatus;
import dev.claudejob.controller.Fixtures;
import dev.claudejob.core.Json;
import dev.claudejob.core.status.Report;
import dev.claudejob.core.supervise.plan.RunOptions;
import dev.claudejob.core.supervise.plan.RunPlan;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What release 0.1.0 stored in a real cluster. */
class UpgradeTest {
    private static final Instant NOW = Instant.parse("2027-01-02T12:00:00Z");

    @ParameterizedTest
    @ValueSource(strings = {"haiku", "gather"})
    void aJobKeepsItsStatusAndStartsNothing(String name) throws IOException {
        JsonNode stored = stored("ClaudeJob", name);
        ClaudeJob job = Fixtures.YAML.convertValue(stored, ClaudeJob.class);
        ClaudeRun run = Fixtures.YAML.convertValue(stored("ClaudeRun", name), ClaudeRun.class);
        ValidJob valid = ValidJob.of(job.readableSpec());
        var snapshot = new JobSnapshot(
                job,
                List.of(run),
                false,
                valid,
                JobSnapshot.Work.of(valid, job.getSpec().prompt()),
                new JobSnapshot.Links(valid.ownDeadline(), List.of(), List.of()),
                null);
        var history = new JobHistory(snapshot, NOW);

        JobStatus status = JobReport.status(snapshot, history, Notifications.NONE, NOW);

        assertThat(DueRuns.next(snapshot, history, NOW)).isEmpty();
        assertThat(status.lastSuccessfulSlot()).isEqualTo(run.getSpec().scheduledTime());
        assertThat(json(status).without("lastSuccessfulSlot").equals(stored.get("status")))
                .isTrue();
    }

    @Test
    void aFinishedRunGainsConditionsAndLosesNothing() throws IOException {
        JsonNode stored = stored("ClaudeRun", "haiku");
        ClaudeRun run = Fixtures.YAML.convertValue(stored, ClaudeRun.class);

        RunStatus status = run.status().storedOn(run, NOW);

        assertThat(Conditions.holding(status.conditions(), Conditions.Health.Ready))
                .isPresent();
        assertThat(json(status)
                        .remove(List.of("conditions", "observedGeneration"))
                        .equals(stored.get("status")))
                .isTrue();
    }

    @Test
    void aPodsPlanAndStateLineAreStillRead() throws IOException {
        Pod pod = Fixtures.YAML.convertValue(stored("Pod", "haiku"), Pod.class);

        assertThat(Json.read(pod.getMetadata().getAnnotations().get("claudejob.dev/plan"), RunPlan.class)
                        .options())
                .isEqualTo(RunOptions.NONE);
        assertThat(Report.parse(pod.getStatus()
                                .getInitContainerStatuses()
                                .getFirst()
                                .getState()
                                .getTerminated()
                                .getMessage())
                        .orElseThrow()
                        .answer()
                        .text())
                .contains("fake API");
    }

    private static ObjectNode json(Object status) {
        return Json.read(Fixtures.YAML.asJson(status), ObjectNode.class);
    }

    private static JsonNode stored(String kind, String job) throws IOException {
        return Files.readAllLines(Path.of("../e2e/src/main/resources/stored-by-0.1.0.jsonl")).stream()
                .map(line -> Json.read(line, JsonNode.class))
                .filter(resource -> resource.path("kind").asText().equals(kind)
                        && resource.at("/metadata/name").asText().startsWith(job))
                .findFirst()
                .orElseThrow();
    }
}
