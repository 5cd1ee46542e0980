package dev.claudejob.controller.job;

import static dev.claudejob.controller.Fixtures.at;
import static org.assertj.core.api.Assertions.assertThat;

import dev.claudejob.api.Names;
import dev.claudejob.api.job.ClaudeJob;
import dev.claudejob.api.job.JobStatus;
import dev.claudejob.api.job.Notifications;
import dev.claudejob.api.job.ValidJob;
import dev.claudejob.api.run.ClaudeRun;
import dev.claudejob.api.run.RunSpec;
import dev.claudejob.controller.Fixtures;
import dev.claudejob.core.budget.Budget;
import dev.claudejob.core.budget.Window;
import dev.claudejob.core.status.Phase;
import dev.claudejob.core.status.Reason;
import dev.claudejob.core.status.StatusSummary;
import io.fabric8.kubernetes.api.model.Condition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JobRulesTest {
    private static final String MINUTELY = "schedule: '* * * * *'";

    private final List<ClaudeRun> runs = new ArrayList<>();
    private ClaudeJob job;

    @Test
    void theDesignsExampleStartedAtFiveDerivesItsBudget() throws IOException {
        job = Fixtures.YAML.unmarshal(Files.readString(Path.of("../../examples/gather.yaml")), ClaudeJob.class);
        job.setMetadata(Fixtures.job("").getMetadata());
        Instant five = OffsetDateTime.parse("2027-01-02T05:00:00+09:00").toInstant();

        RunSpec run = reconcile(five).getFirst().getSpec();

        Window window = ValidJob.of(run.template()).window(run.scheduledTime(), run.deadline());
        assertThat(Budget.derive(window, Duration.ZERO, five))
                .isEqualTo(new Budget(7200, 7_200_000, 7_200_000, 185, 10_800));
        assertThat(runs.getFirst().getMetadata().getLabels()).containsOnlyKeys(Names.JOB_LABEL);
    }

    @Test
    void threeDaysOfDowntimeOweOneRun() {
        job = Fixtures.job(MINUTELY);
        assertThat(reconcile(at("00:00:10")))
                .as("the slot of the creation's own second")
                .isEmpty();

        Instant slot = at("00:00:00").plus(Duration.ofDays(3));
        assertThat(reconcile(slot.plusSeconds(20)))
                .extracting(run -> run.getSpec().scheduledTime())
                .containsExactly(slot);
        assertThat(runs.getFirst().getSpec().deadline()).isEqualTo(slot.plusSeconds(60));
    }

    @ParameterizedTest
    @ValueSource(strings = {MINUTELY, "deadline: {after: 1h}"})
    void aCrashAfterTheCreateOrADelayedWatchGivesTheSameRun(String spec) {
        job = Fixtures.job(spec);
        ClaudeRun created = due(at("00:01:00")).orElseThrow();

        assertThat(due(at("00:01:05")).orElseThrow().name()).isEqualTo(created.name());
        runs.add(created);
        assertThat(reconcile(at("00:01:05"))).isEmpty();
        runs.clear();
        assertThat(reconcile(at("00:01:06"))).as("deleted once recorded").isEmpty();
        assertThat(job.status().lastRun().reason()).isEqualTo(Reason.Cancelled);
    }

    @Test
    void editingTheScheduleRunsNoPastSlot() {
        job = Fixtures.job("schedule: '0 5 * * *'");
        reconcile(at("00:00:01"));
        edit("schedule: '0 4 * * *'");

        assertThat(reconcile(at("04:30:00"))).isEmpty();
    }

    @Test
    void aRequestAndASlotAtOnceBothRunAndTheRequestGetsASlotsTime() {
        job = Fixtures.job("schedule: '0 5 * * *', deadline: {at: '8:00'}");
        job.getMetadata().setAnnotations(Map.of(Names.RUN_REQUESTED, "now"));

        assertThat(reconcile(at("06:00:00")))
                .extracting(run -> run.getSpec().deadline())
                .containsExactly(at("09:00:00"), at("08:00:00"));
        assertThat(reconcile(at("06:00:01"))).isEmpty();
    }

    @Test
    void runsThatEndOutOfOrderAreEachCountedOnce() {
        job = Fixtures.job(MINUTELY);
        reconcile(at("00:01:00"));
        reconcile(at("00:02:00"));
        finish(runs.getLast(), Phase.Skipped, Reason.StillRunning);
        reconcile(at("00:02:10"));
        assertThat(job.status().lastRun().name()).isEqualTo(runs.getFirst().name());

        finish(runs.getFirst(), Phase.Failed, Reason.Overloaded);
        reconcile(at("00:02:20"));
        JobStatus settled = job.status();
        reconcile(at("00:02:30"));
        assertThat(job.status()).isEqualTo(settled);
        assertThat(settled.consecutiveFailures()).isEqualTo(2);
    }

    @Test
    void aFailedOneOffJobWaitsForAnEdit() {
        job = Fixtures.job("deadline: {after: 1h}");
        reconcile(at("00:00:01"));
        assertThat(trueConditions()).containsExactly("Reconciling", "WaitCapsSupported");
        finish(runs.getFirst(), Phase.Failed, Reason.SpendLimit);

        assertThat(reconcile(at("00:05:00"))).isEmpty();
        assertThat(trueConditions()).containsExactly("Stalled", "WaitCapsSupported");
        edit("deadline: {after: 2h}");
        assertThat(reconcile(at("00:06:00"))).hasSize(1);
    }

    @Test
    void cancellingAnEditedOneOffJobStartsNothing() {
        job = Fixtures.job("deadline: {after: 1h}");
        reconcile(at("00:00:01"));
        edit("deadline: {after: 2h}");
        finish(runs.getFirst(), Phase.Failed, Reason.Cancelled);

        assertThat(reconcile(at("00:05:00"))).isEmpty();
        assertThat(reconcile(at("00:06:00"))).isEmpty();
    }

    @Test
    void aRequestThatGitPutsBackAfterThePluginsIsNotANewOne() {
        job = Fixtures.job("schedule: '@yearly'");
        job.getMetadata().setAnnotations(Map.of(Names.RUN_REQUESTED, "1"));
        assertThat(reconcile(at("01:00:00"))).hasSize(1);
        for (String time : List.of("02:00:00", "03:00:00")) {
            job.getMetadata().setAnnotations(Map.of(Names.RUN_REQUESTED, job.newRequest(at(time))));
            assertThat(reconcile(at(time))).hasSize(1);
        }

        job.getMetadata().setAnnotations(Map.of(Names.RUN_REQUESTED, "1"));
        assertThat(reconcile(at("04:00:00"))).isEmpty();
    }

    private List<String> trueConditions() {
        return job.status().conditions().stream()
                .filter(condition -> condition.getStatus().equals("True"))
                .map(Condition::getType)
                .toList();
    }

    private void edit(String spec) {
        job.setSpec(Fixtures.job(spec).getSpec());
        job.getMetadata().setGeneration(job.getMetadata().getGeneration() + 1);
    }

    private static void finish(ClaudeRun run, Phase phase, Reason reason) {
        run.setStatus(run.status().endedWith(StatusSummary.of(phase, reason, "Ended."), at("00:02:05")));
    }

    private JobSnapshot snapshot() {
        ValidJob valid = ValidJob.of(job.getSpec());
        return new JobSnapshot(
                job,
                List.copyOf(runs),
                valid,
                JobSnapshot.Work.of(valid, job.getSpec().prompt()),
                new JobSnapshot.Links(valid.ownDeadline(), List.of(), List.of()),
                null);
    }

    private Optional<ClaudeRun> due(Instant now) {
        return DueRuns.next(snapshot(), new JobHistory(snapshot(), now), now);
    }

    private List<ClaudeRun> reconcile(Instant now) {
        int before = runs.size();
        for (var due = due(now); due.isPresent(); due = due(now)) {
            runs.add(due.get());
        }
        // Through JSON, as the API server stores it.
        job.setStatus(Fixtures.YAML.clone(
                JobReport.status(snapshot(), new JobHistory(snapshot(), now), Notifications.NONE, now)));
        return List.copyOf(runs.subList(before, runs.size()));
    }
}
