package dev.claudejob.controller.run.admission;

import static dev.claudejob.controller.Fixtures.at;
import static org.assertj.core.api.Assertions.assertThat;

import dev.claudejob.api.Names;
import dev.claudejob.api.run.ClaudeRun;
import dev.claudejob.api.run.RunStatus;
import dev.claudejob.controller.memory.MemoryCluster;
import dev.claudejob.core.status.Reason;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The job "holder" takes the lock at midnight, and its deadline is at 04:00. */
class LocksTest {
    private static final String LOCKED = "deadline: {after: 2h, expectedDuration: 15m}, lock: {name: l}";

    private final MemoryCluster cluster = new MemoryCluster();

    @BeforeEach
    void takeTheLock() {
        cluster.applyJob("holder", "deadline: {after: 4h}, lock: {name: l}");
        cluster.pass(5);
    }

    @Test
    void aFreeLockGoesToWhoeverWasReadyFirst() {
        cluster.applyJob("blocked", LOCKED + ", needs: [absent]");
        for (String name : List.of("z", "m", "a")) {
            cluster.pass(1);
            cluster.applyJob(name, LOCKED);
        }
        cluster.pass(1);
        cluster.runsEndAs(_ -> Reason.Completed);
        cluster.end("holder", Reason.Completed);
        cluster.pass(60);

        assertThat(cluster.node.launched)
                .extracting(run -> run.getMetadata().getLabels().get(Names.JOB_LABEL))
                .containsExactly("holder", "z", "m", "a");
    }

    @ParameterizedTest
    @CsvSource({"50m, 00:50:05, lock.maxWait", "3h, 01:45:05, slack"})
    void aWaiterGivesUpAtMaxWaitOrWhenItsSlackEnds(String maxWait, String end, String words) {
        cluster.applyJob("job", LOCKED.replace("name: l", "name: l, maxWait: " + maxWait));
        cluster.until("03:00:00");

        RunStatus run = cluster.lastRun("job").status();
        assertThat(run.reason() + " " + run.message()).startsWith("LockTimeout").contains(words, "holder-");
        assertThat(run.completionTime()).isEqualTo(at(end));
    }

    @Test
    void aRunThatIsDeletedWithoutItsPodHasThePodStoppedBeforeTheLockIsFree() {
        ClaudeRun holder = cluster.lastRun("holder");
        cluster.applyJob("job", LOCKED);
        cluster.pass(1);
        cluster.server.watch(write -> {
            if (write.before() == null && write.after() instanceof Pod) {
                assertThat(cluster.node.podOf(holder)).isEmpty();
            }
        });
        cluster.server.deleteAlone(holder);
        cluster.pass(10);

        assertThat(cluster.job("holder").status().lastRun().reason()).isEqualTo(Reason.Cancelled);
        assertThat(cluster.states("job")).containsExactly("Running/Working");
        assertThat(cluster.server.list(Pod.class)).hasSize(1);
    }
}
