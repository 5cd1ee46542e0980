package dev.claudejob.e2e;

import static dev.claudejob.e2e.Cluster.CLIENT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.claudejob.api.Names;
import dev.claudejob.api.job.ClaudeJob;
import dev.claudejob.api.job.JobSpec;
import dev.claudejob.core.status.Phase;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;

/** The operator's memory, start and failover. */
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
class ScaleBench {
    private static final String PROMPT = "Summarise what changed in the repository since yesterday. ".repeat(8);
    private static final int LONG_PROMPT_BYTES = 198_000;
    private static final int LONG_JOBS = 2000;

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
            ClaudeJob created = idleJob(space, i, PROMPT);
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

    private static ClaudeJob idleJob(Space space, int index, String prompt) {
        var job = new ClaudeJob();
        job.setMetadata(new ObjectMetaBuilder().withName("job" + index).build());
        String schedule = "%d %d 29 2 *".formatted(index % 60, index / 60 % 24);
        job.setSpec(CLIENT.getKubernetesSerialization()
                .convertValue(
                        Map.of(
                                "prompt",
                                prompt,
                                "version",
                                "2.1.358",
                                "credentialsSecret",
                                "anthropic",
                                "schedule",
                                schedule),
                        JobSpec.class));
        return CLIENT.resource(job).inNamespace(space.name).create();
    }

    /** More prompt text than the operator has memory. KEPT_RUNS sets each job's finished runs, at 400 MB apiece. */
    @Test
    void longPrompts() {
        int runsEach = Integer.parseInt(System.getenv().getOrDefault("KEPT_RUNS", "1"));
        var space = new Space();
        Job real = space.job().start();
        real.succeeds();
        var finished = new FinishedRuns(real.runs().getFirst());
        Cluster.scaleOperator(0);
        Figures.inParallel(LONG_JOBS, i -> {
            String prompt = longPrompt("Job " + i);
            ClaudeJob created = idleJob(space, i, prompt);
            IntStream.rangeClosed(1, runsEach)
                    .forEach(number -> finished.add(
                            created,
                            Names.JOB_LABEL,
                            number,
                            run -> run.withObject("/spec/template").put("prompt", prompt)));
        });
        Suite suite = suiteOnOneLongPrompt(space);
        Job minutely = space.job("minutely")
                .with("{schedule: '* * * * *', concurrencyPolicy: Allow, historyLimit: 100}")
                .script()
                .apply();
        Instant applied = Instant.now();

        Figures.heading(
                "Operator", "Jobs", "Finished runs", "Peak, MiB", "First write, s", "Cases passed", "Slots kept");
        for (String title : List.of("First", "Restarted")) {
            Cluster.scaleOperator(0);
            long passedBefore = suite.get().status().passed();
            Cluster.scaleOperator(1);
            Instant started = processStart();
            awaitStatuses(space, applied);
            Cluster.await("more of the suite", () -> suite.get().status().passed() > passedBefore);
            List<Instant> slots = Stream.iterate(
                            applied.truncatedTo(ChronoUnit.MINUTES).plusSeconds(60), slot -> slot.plusSeconds(60))
                    .takeWhile(slot -> !slot.isAfter(Instant.now()) || !slot.isAfter(started.plusSeconds(60)))
                    .toList();
            Cluster.await(
                    () -> "a success in each of " + slots,
                    () -> succeededSlots(minutely).containsAll(slots));

            Pod operator = Cluster.operators().getFirst();
            assertThat(operator.getSpec()
                            .getContainers()
                            .getFirst()
                            .getResources()
                            .getLimits())
                    .containsEntry("memory", new Quantity("512Mi"));
            assertThat(operator.getStatus().getContainerStatuses().getFirst().getRestartCount())
                    .isZero();
            Instant firstWrite = Audit.since(started)
                    .filter(call -> call.operatorsWrite() && call.namespace().equals(space.name))
                    .map(Audit.Call::at)
                    .min(Comparator.naturalOrder())
                    .orElseThrow();
            Figures.row(
                    title,
                    LONG_JOBS,
                    LONG_JOBS * runsEach,
                    Figures.peakMiB(Figures.ofOperator("status")),
                    Figures.seconds(started, firstWrite),
                    suite.get().status().passed(),
                    slots.size());
        }
        Figures.clear(space);
    }

    private static String longPrompt(String title) {
        return (title + ". " + PROMPT.repeat(LONG_PROMPT_BYTES / PROMPT.length() + 1)).substring(0, LONG_PROMPT_BYTES);
    }

    private static Suite suiteOnOneLongPrompt(Space space) {
        space.configMap("prompts", Map.of("long", longPrompt("Every case")));
        space.script("Every case", List.of(Scripts.DONE));
        String cases = IntStream.range(0, 1000)
                .mapToObj("{name: case-%d, promptFrom: {configMapKeyRef: {name: prompts, key: long}}}"::formatted)
                .collect(Collectors.joining(", "));
        return Suite.start(
                space, "{parallelism: 1, deadline: {after: 100h, expectedDuration: 1m}, cases: [%s]}".formatted(cases));
    }

    /** Reads the audit log, since listing the jobs would load the API server as much as the operator does. */
    private static void awaitStatuses(Space space, Instant since) {
        var written = new AtomicInteger();
        Cluster.await(
                () -> "every job's status, with " + written + " written",
                () -> {
                    Cluster.sleep(Duration.ofSeconds(3));
                    written.set((int) Audit.since(since)
                            .filter(call -> call.is("update", "claudejobs/status", space))
                            .map(Audit.Call::name)
                            .filter(name -> name.matches("job\\d+"))
                            .distinct()
                            .count());
                    return written.get() == LONG_JOBS;
                },
                written::get);
    }

    private static List<Instant> succeededSlots(Job job) {
        Cluster.sleep(Duration.ofSeconds(2));
        return job.runs().stream()
                .filter(run -> run.status().phase() == Phase.Succeeded)
                .map(run -> run.getSpec().scheduledTime())
                .toList();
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
