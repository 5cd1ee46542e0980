package dev.claudejob.e2e;

import static dev.claudejob.e2e.Scripts.DONE;
import static dev.claudejob.e2e.Scripts.atTurn;
import static dev.claudejob.e2e.Scripts.bash;
import static dev.claudejob.e2e.Scripts.http;
import static dev.claudejob.e2e.Scripts.times;
import static dev.claudejob.e2e.Scripts.usageLimit;

import dev.claudejob.api.job.ClaudeJob;
import dev.claudejob.api.run.RunStatus;
import dev.claudejob.core.status.Phase;
import dev.claudejob.core.status.Reason;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;

/** How soon status shows a retry, and what keeping status costs the API server. */
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
class StatusBench {
    private static final int RETRIES = 6;

    @Test
    void retryToStatus() {
        Figures.heading(
                "Runs at once", "The outage reaches them over, s", "Retries timed", "Median, s", "99th percentile, s");
        retries(1, 0);
        retries(40, 10);
        retries(40, 0);
    }

    /** From the API's 529, which is before the CLI's line, until a watch on the job shows that retry or a later one. */
    private static void retries(int count, int spreadSeconds) {
        try (var space = new Space()) {
            Map<String, Instant> shown = new ConcurrentHashMap<>();
            long outage = Instant.now().getEpochSecond() + 15 + count * 3L / 2;
            List<Job> jobs = IntStream.range(0, count)
                    .mapToObj(i -> space.job("job" + i)
                            .turns(
                                    bash("until [ $(date +%%s) -ge %1$d ]; do sleep $(( %1$d - $(date +%%s) )); done"
                                            .formatted(outage + (long) i * spreadSeconds / count)),
                                    DONE)
                            .faults(atTurn(1, times(RETRIES, http(529)))))
                    .toList();
            try (var _ =
                    Cluster.follow(Cluster.CLIENT.resources(ClaudeJob.class).inNamespace(space.name), job -> {
                        RunStatus run = job.status().lastRun();
                        for (long retry = 1;
                                run != null
                                        && retry
                                                <= run.report()
                                                        .progress()
                                                        .retry()
                                                        .count();
                                retry++) {
                            shown.putIfAbsent(job.name() + "/" + retry, Instant.now());
                        }
                    })) {
                jobs.forEach(Job::start);
                jobs.forEach(Job::succeeds);
            }
            List<Double> delays = new ArrayList<>();
            for (Job job : jobs) {
                List<Conversation.Call> refused = job.api().calls().stream()
                        .filter(call -> call.fault() >= 0)
                        .toList();
                IntStream.range(0, RETRIES)
                        .forEach(i ->
                                delays.add(Figures.seconds(refused.get(i).at(), shown.get(job.name + "/" + (i + 1)))));
            }
            Figures.row(
                    count,
                    spreadSeconds,
                    delays.size(),
                    Figures.percentile(delays, 50),
                    Figures.percentile(delays, 99));
        }
    }

    @Test
    void writes() {
        Figures.heading("The operator's writes", "Count", "Which");
        try (var space = new Space()) {
            Job calm = space.job("calm")
                    .with("{schedule: '@yearly', historyLimit: 1}")
                    .turns(bash("sleep 6"), bash("sleep 6"), bash("sleep 6"), DONE)
                    .start();
            space.plugin("run", "--watch", calm.name);
            count(
                    "A calm run of four turns, with the pruning of an old one",
                    () -> space.plugin("run", "--watch", calm.name));
            count("A minute with nothing to do", () -> Cluster.sleep(Duration.ofMinutes(1)));
            space.job("waiting")
                    .with("deadline: {after: 2h, expectedDuration: 1m}")
                    .faults(usageLimit(Duration.ofHours(1)))
                    .start()
                    .await(Phase.Waiting, Reason.UsageLimit);
            count("Four heartbeats of a one-hour wait", () -> Cluster.sleep(Duration.ofSeconds(125)));
        }
    }

    private static void count(String title, Runnable meanwhile) {
        Cluster.sleep(Duration.ofSeconds(7));
        Instant start = Instant.now();
        meanwhile.run();
        Cluster.sleep(Duration.ofSeconds(3));
        List<Audit.Call> writes = Audit.since(start)
                .filter(call -> call.operatorsWrite() && !call.resource().equals("leases"))
                .toList();
        Figures.row(
                title,
                writes.size(),
                writes.stream()
                        .collect(Collectors.groupingBy(
                                call -> call.verb() + " " + call.resource(), TreeMap::new, Collectors.counting())));
    }
}
