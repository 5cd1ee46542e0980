package dev.claudejob.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class CrowdIT {
    private static final int CROWD = 52;

    @AutoClose
    final Space space = new Space();

    @Test
    void aCrowdedSlotsRunsAreMadeEarlyYetFollowWhatIsEditedMeanwhile() {
        Instant slot = Figures.slotIn(75);
        List<Job> jobs = IntStream.range(0, CROWD)
                .mapToObj(i -> space.job("job" + i)
                        .set("schedule", Figures.cron(slot))
                        .with("pod: {schedulingGates: [{name: example.com/hold}]}")
                        .apply())
                .toList();
        Job suspended = jobs.get(0);
        Job edited = jobs.get(1);
        Cluster.await(
                "the prepared runs",
                () -> !suspended.runs().isEmpty() && !edited.runs().isEmpty());
        assertThat(suspended.status().lastRun()).isNull();
        assertThat(suspended.pods()).isEmpty();

        suspended.set("suspend", true).apply();
        edited.set("prompt", "Edited.").apply();

        for (Job job : jobs.subList(1, CROWD)) {
            assertThat(job.awaitRun(run -> run.podName() != null).startTime()).isAfterOrEqualTo(slot);
            assertThat(job.status().runCount()).isEqualTo(1);
        }
        assertThat(edited.runs()).extracting(run -> run.getSpec().prompt()).containsExactly("Edited.");
        assertThat(suspended.runs()).isEmpty();
        assertThat(space.kubectl("get", "pods", "-o", "name").lines()).hasSize(CROWD - 1);
    }
}
