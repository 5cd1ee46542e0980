package dev.claudejob.e2e;

import static dev.claudejob.e2e.Cluster.CLIENT;

import dev.claudejob.api.Names;
import dev.claudejob.api.job.ClaudeJob;
import dev.claudejob.api.job.JobSpec;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;

/** The operator's memory, start and failover. */
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
class ScaleBench {
    private static final String PROMPT = "Summarise what changed in the repository since yesterday. ".repeat(8);

    @Test
    void memory() {
        Figures.heading(
                "Jobs", "Finished runs", "Peak, MiB", "First reconcile, s", "All reconciled, s", "CPU per job, ms");
        load(1, 0);
        load(1000, 0);
        load(1000, 3);
        load(10_000, 0);
    }

    /** A new operator meets them all at once, and has to write a status for each job. */
    private static void load(int count, int runsEach) {
        var space = new Space();
        Job real = space.job().set("prompt", PROMPT).start();
        real.succeeds();
        var finished = new FinishedRuns(real.runs().getFirst());
        Cluster.scaleOperator(0);
        Figures.inParallel(count, i -> {
            var job = new ClaudeJob();
            job.setMetadata(new ObjectMetaBuilder().withName("job" + i).build());
            job.setSpec(CLIENT.getKubernetesSerialization()
                    .convertValue(
                            Map.of(
                                    "prompt",
                                    PROMPT,
                                    "version",
                                    "2.1.358",
                                    "credentialsSecret",
                                    "anthropic",
                                    "schedule",
                                    "%d %d 29 2 *".formatted(i % 60, i / 60 % 24)),
                            JobSpec.class));
            ClaudeJob created = CLIENT.resource(job).inNamespace(space.name).create();
            IntStream.rangeClosed(1, runsEach)
                    .forEach(number -> finished.add(created, Names.JOB_LABEL, number, _ -> {}));
        });
        Instant scaled = Instant.now();
        Cluster.scaleOperator(1);
        Instant started = processStart();
        var writes = new AtomicReference<List<Instant>>();
        Cluster.await("every job's status", () -> {
            Cluster.sleep(Duration.ofSeconds(3 + count / 500));
            writes.set(Audit.since(scaled)
                    .filter(call -> call.is("update", "claudejobs/status", space))
                    .map(Audit.Call::at)
                    .sorted()
                    .toList());
            return writes.get().size() >= count;
        });
        Cluster.run(
                "kubectl",
                "get",
                "--raw",
                "/api/v1/namespaces/%s/services/%s:metrics/proxy/metrics".formatted(Cluster.SYSTEM, Cluster.RELEASE));
        Figures.row(
                count,
                count * runsEach,
                Figures.peakMiB(Figures.ofOperator("status")),
                Figures.seconds(started, writes.get().getFirst()),
                Figures.seconds(started, writes.get().getLast()),
                Figures.cpuSeconds(Figures.ofOperator("stat")) * 1000 / count);
        Figures.clear(space);
    }

    private static Instant processStart() {
        String id = Cluster.operators()
                .getFirst()
                .getStatus()
                .getContainerStatuses()
                .getFirst()
                .getContainerID()
                .replace("containerd://", "");
        String log = Cluster.run(
                "./dev",
                "exec",
                "grep",
                "StartContainer for .*" + id,
                System.getenv("CLUSTER_STATE") + "/log/containerd.log");
        return Instant.parse(log.lines().findFirst().orElseThrow().split("\"", -1)[1]);
    }

    @Test
    void failover() {
        Figures.heading("The leader", "Until the standby reconciles, s");
        try (var space = new Space()) {
            failover(space, "Is shut down", leader -> CLIENT.resource(leader).delete());
            // Stopped, since a killed container would be back, with its own lease, sooner than the standby.
            failover(
                    space,
                    "Goes silent",
                    leader -> Cluster.signal(
                            leader.getStatus().getContainerStatuses().getFirst(), "STOP"));
        }
        Figures.restartOperator();
    }

    private static void failover(Space space, String title, Consumer<Pod> blow) {
        Cluster.scaleOperator(2);
        String leader = Cluster.leader();
        Instant start = Instant.now();
        blow.accept(CLIENT.pods().inNamespace(Cluster.SYSTEM).withName(leader).get());
        Cluster.await("another leader", () -> !Set.of(leader, "").contains(String.valueOf(Cluster.leader())));
        Instant elected = Instant.now();
        space.job("at-" + start.getEpochSecond())
                .set("schedule", "@yearly")
                .apply()
                .awaitStatus(_ -> true);
        Figures.row(
                title,
                Figures.seconds(
                        start,
                        Audit.since(elected)
                                .filter(call -> call.is("update", "claudejobs/status", space))
                                .findFirst()
                                .orElseThrow()
                                .at()));
    }
}
