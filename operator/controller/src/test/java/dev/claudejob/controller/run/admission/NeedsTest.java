package dev.claudejob.controller.run.admission;

import static dev.claudejob.controller.Fixtures.at;
import static org.assertj.core.api.Assertions.assertThat;

import dev.claudejob.api.run.RunStatus;
import dev.claudejob.controller.memory.MemoryCluster;
import dev.claudejob.core.status.Reason;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The job "down" has its slot at 08:00 and slack until 09:45. */
class NeedsTest {
    private static final String AT_FIVE = "schedule: '0 5 * * *', deadline: {after: 8h}";

    private final MemoryCluster cluster = new MemoryCluster();

    @BeforeEach
    void applyDownstream() {
        cluster.applyJob("down", "schedule: '0 8 * * *', deadline: {after: 2h, expectedDuration: 15m}, needs: [up]");
    }

    @Test
    void aChainOnOneSlotWaitsAndThenRuns() {
        cluster.runsEndAs(_ -> Reason.Completed);
        cluster.applyJob("first", "schedule: '* * * * *'");
        cluster.applyJob("second", "schedule: '* * * * *', deadline: {after: 1m}, needs: [first]");
        cluster.until("00:03:50");

        assertThat(cluster.states("second")).hasSize(3).containsOnly("Succeeded/Completed");
    }

    @Test
    void staggeredSlotsAreCaughtUpInOrderAfterDowntime() {
        cluster.runsEndAs(_ -> Reason.Completed);
        cluster.applyJob("up", AT_FIVE);
        cluster.pass(1);
        cluster.stopOperator();
        cluster.until("08:30:00");
        cluster.startOperator();
        cluster.pass(60);

        assertThat(cluster.node.launched)
                .extracting(run -> run.getSpec().scheduledTime())
                .containsExactly(at("05:00:00"), at("08:00:00"));
    }

    @Test
    void aFailedSlotSkipsWithItsCauseUnlessALaterRunHasSucceeded() {
        cluster.applyJob("up", AT_FIVE);
        cluster.until("05:01:00");
        cluster.end("up", Reason.SpendLimit);
        cluster.until("08:00:01");
        assertDown(Reason.UpstreamFailed, "SpendLimit");

        cluster.runsEndAs(_ -> Reason.Completed);
        cluster.request(cluster.job("up"), "now");
        cluster.request(cluster.job("down"), "now");
        cluster.pass(30);
        assertDown(Reason.Completed, "");
    }

    @Test
    void anUpstreamUnderWayIsWaitedForWhileSlackLasts() {
        cluster.applyJob("up", AT_FIVE);
        cluster.until("09:44:59");
        assertDown(Reason.WaitingForUpstream, "Running/Working");

        cluster.until("09:45:01");
        assertDown(Reason.UpstreamFailed, "slack has run out");
    }

    @Test
    void anUpstreamThatWasCreatedAfterItsSlotDidNotRunIt() {
        cluster.until("06:00:00");
        cluster.applyJob("up", AT_FIVE);
        cluster.until("08:00:01");

        assertDown(Reason.UpstreamFailed, "did not run its slot");
    }

    @Test
    void aOneOffUpstreamMustHaveSucceededWithItsPresentContent() {
        cluster.applyJob("up", "deadline: {after: 4h}");
        cluster.pass(5);
        cluster.end("up", Reason.Completed);
        cluster.until("07:59:00");
        cluster.applyJob("up", "deadline: {after: 4h}, model: other");
        cluster.until("08:01:00");
        assertDown(Reason.WaitingForUpstream, "Running/Working");

        cluster.end("up", Reason.MaxTurns);
        assertDown(Reason.UpstreamFailed, "(MaxTurns)");
    }

    @Test
    void aSuspendedOneOffUpstreamHasNotRun() {
        cluster.applyJob("up", "deadline: {after: 4h}, suspend: true");
        cluster.until("08:00:01");

        assertDown(Reason.UpstreamFailed, "suspended");
    }

    @Test
    void anUpstreamWhoseRunIsRefusedMayYetSucceed() {
        cluster.until("08:00:01");
        cluster.quotaExceeded = true;
        cluster.applyJob("up", "deadline: {after: 4h}");
        cluster.until("08:10:00");
        cluster.runsEndAs(_ -> Reason.Completed);
        cluster.quotaExceeded = false;
        cluster.pass(60);

        assertDown(Reason.Completed, "");
    }

    private void assertDown(Reason reason, String words) {
        RunStatus status = cluster.lastRun("down").status();
        assertThat(status.reason() + " " + status.message())
                .startsWith(reason.name())
                .contains(words);
    }
}
