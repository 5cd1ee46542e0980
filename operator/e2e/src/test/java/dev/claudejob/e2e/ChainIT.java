package dev.claudejob.e2e;

import static dev.claudejob.e2e.Scripts.http;
import static org.assertj.core.api.Assertions.assertThat;

import dev.claudejob.api.run.RunStatus;
import dev.claudejob.core.status.Phase;
import dev.claudejob.core.status.Reason;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ChainIT {
    @AutoClose
    final Space space = Space.withCli();

    @Test
    void namesThatDoNotExistYetAreReportedAndWaitedFor() {
        Job last = space.job("last")
                .with("{needs: [first], deadline: {before: reader, expectedDuration: 1m}}")
                .start();
        assertThat(Job.condition(
                                last.awaitStatus(status -> status.reason() == Reason.WaitingForDownstream),
                                "Reconciling")
                        .getMessage())
                .contains("reader");

        Instant slot = Instant.now().plus(Duration.ofHours(12)).truncatedTo(ChronoUnit.HOURS);
        space.job("reader")
                .with("{suspend: true, schedule: '0 %d * * *'}"
                        .formatted(slot.atOffset(ZoneOffset.UTC).getHour()))
                .apply();
        RunStatus waiting = last.await(Phase.Pending, Reason.WaitingForUpstream);
        assertThat(waiting.message()).contains("first, which does not exist yet");
        assertThat(waiting.deadline()).isEqualTo(slot);

        RunStatus first = space.job("first").start().succeeds();
        assertThat(last.succeeds().startTime()).isAfterOrEqualTo(first.completionTime());
    }

    @Test
    void jobsOnOneSlotRunInTheOrderOfTheirNeeds() {
        // One slot only: on a slow machine, a later one would take the place of a run that is still queueing.
        ZonedDateTime slot = ZonedDateTime.now(ZoneOffset.UTC).plusSeconds(80);
        String schedule = "%d %d * * *".formatted(slot.getMinute(), slot.getHour());
        Job first = space.job("first").set("schedule", schedule).apply().script();
        Job second = space.job("second")
                .set("schedule", schedule)
                .with("needs: [first]")
                .apply()
                .script();

        RunStatus after = second.succeeds();
        RunStatus before = first.succeeds();
        assertThat(after.scheduledTime()).isEqualTo(before.scheduledTime());
        assertThat(after.startTime()).isAfterOrEqualTo(before.completionTime());
    }

    @Test
    void aCycleIsInvalidForEachOfItsJobsUntilALinkIsRemoved() {
        List<Job> jobs = Stream.of("a b", "b c", "c a")
                .map(link -> space.job(link.substring(0, 1))
                        .with("{schedule: '@yearly', needs: [%s]}".formatted(link.substring(2)))
                        .apply())
                .toList();

        jobs.forEach(job -> job.awaitStatus(status -> status.reason() == Reason.InvalidSpec));
        assertThat(jobs.getFirst().condition("Stalled").getMessage()).contains("spec.needs: a needs b needs c needs a");
        jobs.getLast().set("needs", null).apply();
        Cluster.await(
                "all to be ready",
                () -> jobs.stream()
                        .allMatch(job -> job.condition("Ready").getStatus().equals("True")));
    }

    @Test
    void aSkipTellsOnlyTheTargetsThatItsUpstreamDidNotAndPingsNobody() {
        space.job("second").with("{needs: [first], notify: [team, audit]}").start();
        Job third = space.job("third")
                .with("{needs: [second], notify: [team, audit]}")
                .start();
        // Last, or it could fail before the jobs that its message must name exist.
        Job first = space.job("first")
                .with("notify: [team]")
                .faults(http(400, "<!channel> @here", null))
                .start();

        first.fails(Reason.InvalidRequest);
        third.await(Phase.Skipped, Reason.UpstreamFailed);
        Cluster.await(
                "the messages",
                () -> !space.inbox("team").isEmpty() && !space.inbox("audit").isEmpty());

        assertThat(third.status().told().pending()).isEmpty();
        assertThat(space.inbox("team"))
                .singleElement()
                .asString()
                .contains("&lt;!channel&gt;", "Downstream: second, third")
                .doesNotContain("<!", "@here");
        assertThat(space.inbox("audit"))
                .singleElement()
                .asString()
                .contains("\"event\":\"Skipped\"", "\"job\":\"second\"", "\"downstream\":[\"third\"]");
    }

    @Test
    void anUnknownTargetIsNamedWithTheKnownOnes() {
        Job job = space.job().with("notify: [taem]").apply();

        assertThat(Job.condition(job.awaitStatus(status -> status.reason() == Reason.InvalidSpec), "Stalled")
                        .getMessage())
                .contains("spec.notify", "taem", "[audit, team]");
    }
}
