package dev.claudejob.controller.run;

import static dev.claudejob.controller.Fixtures.at;
import static org.assertj.core.api.Assertions.assertThat;

import dev.claudejob.api.job.ClaudeJob;
import dev.claudejob.api.job.JobStatus;
import dev.claudejob.api.job.ValidJob;
import dev.claudejob.api.run.ClaudeRun;
import dev.claudejob.api.run.LockStatus;
import dev.claudejob.api.run.Placement;
import dev.claudejob.api.run.RunSpec;
import dev.claudejob.api.run.RunStatus;
import dev.claudejob.controller.Fixtures;
import dev.claudejob.controller.run.admission.Neighbours;
import dev.claudejob.controller.run.pod.Plans;
import dev.claudejob.controller.run.pod.PodFactory;
import dev.claudejob.core.status.Progress;
import dev.claudejob.core.status.StatusSummary;
import dev.claudejob.core.supervise.plan.RunPlan;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Needs and locks. The run has its slot at 08:00 and slack until 09:45; its upstream's slot is at 05:00. */
class GatesTest {
    private static final String LOCK = "lock: {name: l, maxWait: 50m}";
    private static final String FAILED =
            "conditions: [{type: LastRunSucceeded, status: 'False', reason: SpendLimit, message: m}], lastScheduleTime: T05";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        lastSuccessfulSlot: T05                                                    | 08:00:00 | NewPod
        lastSuccessfulSlot: T07, FAILED                                            | 08:00:00 | NewPod
        lastSuccessfulSlot: '2026-12-31T05:00:00Z', FAILED                         | 08:00:00 | UpstreamFailed SpendLimit
        lastSuccessfulSlot: '2026-12-31T05:00:00Z'                                 | 08:00:00 | UpstreamFailed did not run its slot
        nextRunTime: T05                                                           | 08:00:00 | WaitingForUpstream is due
        FAILED, activeRuns: [r], lastRun: {phase: Waiting, reason: UsageLimit, scheduledTime: T07} | 09:44:59 | WaitingForUpstream Waiting/UsageLimit
        activeRuns: [r], lastRun: {phase: Waiting, reason: UsageLimit, scheduledTime: T05}         | 09:45:00 | UpstreamFailed slack has run out
        activeRuns: [r], lastRun: {phase: Running, reason: Working, scheduledTime: T04}            | 08:00:00 | UpstreamFailed did not run its slot
        """)
    void aScheduledUpstream(String status, String time, String expected) {
        assertDecision(
                decide(run("me", "needs: [up]"), upstream("schedule: '0 5 * * *'", status), List.of(), List.of(), time),
                expected);
    }

    @ParameterizedTest
    @CsvSource({
        "Ready, 1, NewPod",
        "Ready, 2, WaitingForUpstream just been applied",
        "Reconciling, 1, WaitingForUpstream is due",
        "Stalled, 1, UpstreamFailed (Why)",
        "Other, 1, UpstreamFailed suspended"
    })
    void aOneOffUpstreamMustHaveSucceededWithItsPresentContent(String condition, long generation, String expected) {
        Map<String, ClaudeJob> upstream = upstream(
                "deadline: {after: 1h}",
                "conditions: [{type: %s, status: 'True', reason: Why, message: m}]".formatted(condition));
        upstream.get("up").getMetadata().setGeneration(generation);

        assertDecision(decide(run("me", "needs: [up]"), upstream, List.of(), List.of(), "08:00:00"), expected);
    }

    @Test
    void aRunWhoseNeedsAreOpenIsNotInTheQueue() {
        RunDecision waiting =
                decide(run("me", "needs: [up], " + LOCK), Map.of(), List.of(holding("holder")), List.of(), "08:00:00");

        assertThat(waiting).isInstanceOf(RunDecision.Show.class);
        assertDecision(
                decide(run("later", LOCK), Map.of(), List.of(run("me", "needs: [up], " + LOCK)), List.of(), "08:10:00"),
                "NewPod");
    }

    @ParameterizedTest
    @CsvSource({
        "08:10:00, 08:59:59, WaitingForLock holder",
        "08:10:00, 09:00:00, LockTimeout lock.maxWait",
        "09:30:00, 09:45:00, LockTimeout slack"
    })
    void maxWaitCountsFromJoiningTheQueue(String queued, String time, String expected) {
        assertDecision(decide(queued("me", queued), Map.of(), List.of(holding("holder")), List.of(), time), expected);
    }

    @Test
    void aFreeLockGoesToWhoeverCameFirst() {
        ClaudeRun first = queued("z", "08:01:00");
        ClaudeRun second = queued("a", "08:02:00");

        assertDecision(decide(first, Map.of(), List.of(second), List.of(), "08:05:00"), "NewPod");
        assertDecision(decide(second, Map.of(), List.of(first), List.of(), "08:05:00"), "WaitingForLock z");
        assertDecision(
                decide(run("new", LOCK), Map.of(), List.of(second, first), List.of(), "08:05:00"), "WaitingForLock z");
    }

    @ParameterizedTest
    @CsvSource({"08:29:59, WaitingForLock gone", "08:30:00, NewPod"})
    void aPodThatNoStatusKnowsOfHoldsTheLockUntilItsDeadline(String time, String expected) {
        ClaudeRun gone = run("gone", LOCK);
        gone.setSpec(new RunSpec(
                gone.getSpec().template(), null, gone.getSpec().origin(), at("08:00:00"), at("08:30:00"), null));
        RunPlan plan = Plans.of(
                gone,
                ValidJob.of(gone.getSpec().template()),
                Fixtures.SETTINGS,
                new RunDecision.NewPod(Progress.NONE, false, StatusSummary.STARTING),
                at("08:00:00"));

        assertDecision(
                decide(
                        run("me", LOCK),
                        Map.of(),
                        List.of(),
                        List.of(PodFactory.build(gone, "gone-1", plan, Fixtures.SETTINGS)),
                        time),
                expected);
    }

    /** Takes the reason, then words of the message. */
    private static void assertDecision(RunDecision decision, String expected) {
        StatusSummary summary = switch (decision) {
            case RunDecision.Show show -> show.report().summary();
            case RunDecision.Finish finish -> finish.report().summary();
            default -> null;
        };
        assertThat(summary == null ? decision.getClass().getSimpleName() : summary.reason() + " " + summary.message())
                .containsSubsequence(expected.split(" ", 2));
    }

    private static RunDecision decide(
            ClaudeRun run, Map<String, ClaudeJob> upstreams, List<ClaudeRun> rivals, List<Pod> pods, String time) {
        return RunRules.decide(
                new RunSnapshot(
                        run,
                        ValidJob.of(run.getSpec().template()),
                        new Neighbours(List.of(), upstreams, Set.of(), rivals, pods),
                        null),
                at(time));
    }

    private static Map<String, ClaudeJob> upstream(String spec, String status) {
        ClaudeJob job = Fixtures.job(spec);
        job.setStatus(Fixtures.YAML.unmarshal(
                "---\n{observedGeneration: 1, "
                        + status.replace("FAILED", FAILED).replaceAll(" T(\\d\\d)", " '2027-01-01T$1:00:00Z'") + "}",
                JobStatus.class));
        return Map.of("up", job);
    }

    private static ClaudeRun holding(String name) {
        return placed(name, new Placement(at("07:00:00"), name + "-1", null, null, null, null));
    }

    private static ClaudeRun queued(String name, String time) {
        return placed(name, new Placement(null, null, null, null, new LockStatus("l", at(time), "holder"), null));
    }

    private static ClaudeRun placed(String name, Placement placement) {
        ClaudeRun run = run(name, LOCK);
        run.setStatus(RunStatus.of(run, placement, run.status().report()));
        return run;
    }

    private static ClaudeRun run(String name, String moreSpec) {
        var run = new ClaudeRun();
        run.setMetadata(new ObjectMetaBuilder()
                .withNamespace("ns")
                .withName(name)
                .withUid(name)
                .withCreationTimestamp(at("08:00:00").toString())
                .build());
        run.setSpec(new RunSpec(
                Fixtures.job("deadline: {after: 2h, expectedDuration: 15m}, " + moreSpec)
                        .getSpec(),
                null,
                new RunSpec.Origin(RunSpec.Trigger.Schedule, 1, 1, null, null, null),
                at("08:00:00"),
                at("10:00:00"),
                null));
        return run;
    }
}
