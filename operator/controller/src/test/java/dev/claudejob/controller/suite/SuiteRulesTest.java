package dev.claudejob.controller.suite;

import static dev.claudejob.controller.Fixtures.at;
import static org.assertj.core.api.Assertions.assertThat;

import dev.claudejob.api.Conditions;
import dev.claudejob.api.Prompts;
import dev.claudejob.api.job.ContentHash;
import dev.claudejob.api.job.ValidJob;
import dev.claudejob.api.run.ClaudeRun;
import dev.claudejob.api.run.RunStatus;
import dev.claudejob.api.suite.ClaudeSuite;
import dev.claudejob.api.suite.SuiteSpec;
import dev.claudejob.api.suite.SuiteStatus;
import dev.claudejob.api.suite.ValidSuite;
import dev.claudejob.controller.Fixtures;
import dev.claudejob.core.status.Cost;
import dev.claudejob.core.status.Exhaustion;
import dev.claudejob.core.status.Phase;
import dev.claudejob.core.status.Progress;
import dev.claudejob.core.status.Reason;
import dev.claudejob.core.status.Report;
import dev.claudejob.core.status.RetryStatus;
import dev.claudejob.core.status.StatusSummary;
import dev.claudejob.core.status.Work;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SuiteRulesTest {
    private static final String HOUR = "deadline: {after: 1h, expectedDuration: 1m}";

    private final List<ClaudeRun> runs = new ArrayList<>();
    private final ClaudeSuite suite = new ClaudeSuite();
    private ValidSuite valid;
    private Instant now = at("00:00:10");

    @Test
    void statusStaysSmallAtAThousandCasesByFourCells() {
        apply(1000, "deadline: {after: 8h}, matrix: {versions: [2.1.301, 2.1.358], models: [a, b]}");

        assertThat(reconcile()).hasSize(10);
        assertThat(suite.status().total()).isEqualTo(4000);
        assertThat(Fixtures.YAML.asJson(suite.status())).hasSizeLessThan(17_000);
    }

    @Test
    void aRunsIdentityIsThatOfTheSameOneOffJob() {
        apply(1, HOUR);

        ValidJob job = ValidJob.of(Fixtures.job(HOUR).getSpec());
        assertThat(reconcile().getFirst().getSpec().origin().contentHash()).isEqualTo(ContentHash.of(job, "p0"));
    }

    @ParameterizedTest
    @CsvSource({
        "CheckFailed, F",
        "CaseTimeout, F",
        "MaxTurns, F",
        "CostLimit, F",
        "NoResult, F",
        "PermissionDenied, F",
        "RateLimited, 1",
        "Hung, 1",
        "PodLost, 1",
        "DeadlineExceeded, 1",
        "SetupFailed, 1",
        "Cancelled, X"
    })
    void onlyTheAgentsOwnFaultsAreFailures(Reason reason, String mark) {
        apply(1, HOUR);
        end(reconcile().getFirst(), reason, null);

        assertThat(reconcile()).isEmpty();
        assertThat(suite.status().cells().getFirst().results()).isEqualTo(mark);
    }

    @Test
    void anErrorIsTriedAgainAfterTheUntriedAndAPause() {
        apply(2, HOUR + ", parallelism: 1");
        end(reconcile().getFirst(), Reason.PodLost, null);
        now = now.plusSeconds(60);

        ClaudeRun second = reconcile().getFirst();
        assertThat(second.getSpec().prompt()).isEqualTo("p1");
        end(second, Reason.Completed, null);
        end(reconcile().getFirst(), Reason.Completed, null);
        reconcile();

        assertThat(List.of(
                        suite.status().phase(),
                        suite.status().passed(),
                        suite.status().errors()))
                .containsExactly(Phase.Succeeded, 2L, 0L);
        assertThat(ExecutionProgress.of(snapshot()).surplus()).containsExactly(runs.getFirst());
    }

    @ParameterizedTest
    @CsvSource({"00:30:00, Waiting", "23:00:00, Failed"})
    void aUsageLimitThatEndsARunHoldsBackTheRest(String reset, Phase phase) {
        apply(50, HOUR + ", parallelism: 1");
        end(
                reconcile().getFirst(),
                Reason.UsageLimit,
                new Exhaustion(Reason.UsageLimit, Exhaustion.Limit.MaxUsageLimitWait, 0, at(reset)));
        now = at("00:29:59");

        assertThat(reconcile()).isEmpty();
        assertThat(suite.status().phase() + "/" + suite.status().reason()).isEqualTo(phase + "/UsageLimit");
        now = at("00:30:00");
        assertThat(reconcile()).hasSize(phase == Phase.Waiting ? 1 : 0);
    }

    @ParameterizedTest
    @CsvSource({"Overloaded, 5, 1", "Overloaded, 6, 0", "UsageLimit, 1, 0", "RateLimited, 20, 1"})
    void aLongOverloadOrAUsageLimitInOneRunHoldsBackTheRest(Reason cause, long failures, int started) {
        apply(3, HOUR + ", parallelism: 2");
        List<ClaudeRun> first = reconcile();
        var retry = new RetryStatus(failures, 0, 0, null, cause, null, failures, null);
        ClaudeRun waiting = first.getFirst();
        waiting.setStatus(RunStatus.of(
                waiting,
                waiting.status().placement(),
                new Report(
                        1,
                        StatusSummary.of(Phase.Waiting, cause, "m"),
                        new Progress(1, Work.NONE, retry, Cost.NONE, null, null, null),
                        null,
                        null)));
        end(first.getLast(), Reason.Completed, null);

        assertThat(reconcile()).hasSize(started);
    }

    @Test
    void aScheduledSuiteRunsAllAtEachSlotAndAnEditBetweenChangesNoScore() {
        apply(2, HOUR + ", schedule: '0 5 * * *'");
        assertThat(reconcile()).isEmpty();
        now = at("05:00:00");
        reconcile().forEach(run -> end(run, Reason.CheckFailed, null));
        reconcile();

        apply(3, HOUR + ", schedule: '0 5 * * *'");
        assertThat(reconcile()).isEmpty();
        assertThat(suite.status().failed()).isEqualTo(2);
        assertThat(Conditions.holding(suite.status().conditions(), Conditions.Health.Ready))
                .isPresent();
        now = now.plus(Duration.ofDays(1));
        assertThat(reconcile()).hasSize(3);
        assertThat(suite.status().failed()).isZero();
    }

    @Test
    void aCaseThatIsRemovedAndPutBackIsNotPaidForAgain() {
        apply(5, HOUR);
        reconcile().forEach(run -> end(run, Reason.Completed, null));
        apply(1, HOUR);
        reconcile();
        assertThat(ExecutionProgress.of(snapshot()).surplus()).isEmpty();
        apply(5, HOUR);

        assertThat(reconcile()).isEmpty();
        assertThat(suite.status().passed()).isEqualTo(5);
    }

    @Test
    void aSuspendedSuiteIsNeitherReadyWithCasesUnrunNorFailedByTheClock() {
        apply(1, HOUR);
        end(reconcile().getFirst(), Reason.Completed, null);
        reconcile();
        apply(3, HOUR + ", suspend: true");
        assertThat(reconcile()).isEmpty();
        assertThat(Conditions.holding(suite.status().conditions(), Conditions.Health.Ready))
                .isEmpty();

        apply(3, HOUR + ", parallelism: 1");
        end(reconcile().getFirst(), Reason.Completed, null);
        apply(3, HOUR + ", suspend: true");
        reconcile();
        now = now.plus(Duration.ofDays(2));
        assertThat(reconcile()).isEmpty();
        assertThat(suite.status().reason()).isEqualTo(Reason.Suspended);
        apply(3, HOUR);
        assertThat(reconcile()).hasSize(1);
    }

    @Test
    void anEditThatAddsNoWorkDoesNotStopASuiteThatIsBehind() {
        String spec = "deadline: {at: '01:00', expectedDuration: 10m}, parallelism: 1";
        apply(5, spec);
        end(reconcile().getFirst(), Reason.Completed, null);
        now = at("00:45:00");
        apply(5, spec + ", minPassRate: 0.5");

        assertThat(reconcile()).hasSize(1);
    }

    @Test
    void aCrashBeforeStatusIsWrittenRepeatsNoRun() {
        apply(2, HOUR);
        ExecutionStart start = ExecutionStart.next(snapshot(), now).orElseThrow();
        SuiteStatus opened = SuiteReport.executing(
                snapshot(),
                ExecutionProgress.of(snapshot(), start, now),
                start,
                SuiteStep.working(List.of(), null, null),
                null,
                now);
        end(reconcile().getFirst(), Reason.Completed, null);
        suite.setStatus(opened);

        assertThat(reconcile()).isEmpty();
        assertThat(List.of(suite.status().passed(), suite.status().runCount())).containsExactly(1L, 2L);
    }

    @Test
    void aCellBelowMinPassRateFailsTheSuite() {
        apply(1, HOUR + ", minPassRate: 0.5, matrix: {models: [good, bad]}");
        reconcile()
                .forEach(run -> end(
                        run,
                        run.getSpec().template().model().equals("good") ? Reason.Completed : Reason.CheckFailed,
                        null));
        reconcile();

        assertThat(suite.status().reason() + " " + suite.status().message())
                .startsWith("BelowMinPassRate 2.1.301 bad passed 0 of 1,");
    }

    private void apply(int cases, String spec) {
        long generation = suite.getSpec() == null ? 1 : suite.generation() + 1;
        suite.setMetadata(new ObjectMetaBuilder(Fixtures.job("").getMetadata())
                .withGeneration(generation)
                .build());
        String list = IntStream.range(0, cases)
                .mapToObj(i -> "{name: case-%d, prompt: p%d}".formatted(i, i))
                .collect(Collectors.joining(", "));
        suite.setSpec(Fixtures.YAML.unmarshal(
                "---\n{template: {version: 2.1.301}, cases: [%s], %s}".formatted(list, spec), SuiteSpec.class));
        valid = ValidSuite.of(suite.getSpec(), new Prompts(_ -> null));
    }

    private void end(ClaudeRun run, Reason reason, Exhaustion exhaustion) {
        run.setStatus(run.status()
                .endedWith(
                        new StatusSummary(
                                reason == Reason.Completed ? Phase.Succeeded : Phase.Failed,
                                reason,
                                "Ended.",
                                exhaustion),
                        now));
    }

    private SuiteSnapshot snapshot() {
        return new SuiteSnapshot(suite, valid, List.copyOf(runs));
    }

    /** @return the runs that it started */
    private List<ClaudeRun> reconcile() {
        int before = runs.size();
        ExecutionStart.next(snapshot(), now)
                .ifPresent(start -> store(SuiteReport.executing(
                        snapshot(),
                        ExecutionProgress.of(snapshot(), start, now),
                        start,
                        SuiteStep.working(List.of(), null, null),
                        null,
                        now)));
        if (!suite.status().underWay()) {
            store(SuiteReport.idle(snapshot(), now));
            return List.of();
        }
        while (true) {
            ExecutionProgress progress = ExecutionProgress.of(snapshot());
            SuiteStep step = SuiteRules.decide(snapshot(), progress, now);
            if (step.start() == null) {
                store(SuiteReport.executing(snapshot(), progress, null, step, null, now));
                return List.copyOf(runs.subList(before, runs.size()));
            }
            runs.add(SuiteRuns.next(snapshot(), progress, step.start(), now));
        }
    }

    private void store(SuiteStatus status) {
        suite.setStatus(Fixtures.YAML.clone(status));
        assertThat(suite.status()).as("or it would be written for ever").isEqualTo(status);
    }
}
