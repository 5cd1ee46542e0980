package dev.claudejob.e2e;

import static dev.claudejob.e2e.Cluster.CLIENT;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;

/** Times a slot that many jobs share, up to the creation of their pods, beside as many CronJobs. No pod is scheduled. */
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
class LaunchBench {
    private static final String GATES = "schedulingGates: [{name: example.com/hold}]";
    private static final String CLAUDE_JOB = """
        apiVersion: claudejob.dev/v1alpha1
        kind: ClaudeJob
        metadata: {name: NAME}
        spec: {prompt: p, version: 2.1.358, credentialsSecret: anthropic, schedule: "SCHEDULE", deadline: {after: 1h}, pod: {%s}}
        """.formatted(GATES);
    private static final String CRON_JOB = """
        apiVersion: batch/v1
        kind: CronJob
        metadata: {name: NAME}
        spec:
          schedule: "SCHEDULE"
          timeZone: UTC
          jobTemplate: {spec: {template: {spec: {restartPolicy: Never, %s, containers: [{name: c, image: none}]}}}}
        """.formatted(GATES);

    @Test
    void claudeJobs() {
        heading();
        smallAndLarge("ClaudeJob", CLAUDE_JOB);
    }

    @Test
    void cronJobsAsShipped() {
        heading();
        var space = new Space("baseline");
        time(1000, "CronJob as shipped", CRON_JOB, space);
        Figures.clear(space);
    }

    @Test
    void cronJobsTuned() throws IOException {
        heading();
        // A second manager, with only these controllers, stands in for the frozen first.
        Process tuned = new ProcessBuilder(
                        "./dev",
                        "exec",
                        "kube-controller-manager",
                        "--kubeconfig=" + System.getenv("KUBECONFIG") + ".system",
                        "--leader-elect=false",
                        "--secure-port=0",
                        "--controllers=cronjob,job",
                        "--kube-api-qps=2000",
                        "--kube-api-burst=4000",
                        "--concurrent-cron-job-syncs=16",
                        "--concurrent-job-syncs=16")
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        var space = new Space("baseline");
        try {
            Cluster.whileFrozen("kube-controller", () -> time(1000, "CronJob tuned", CRON_JOB, space));
        } finally {
            tuned.descendants().forEach(ProcessHandle::destroyForcibly);
        }
        Figures.clear(space);
    }

    private static void smallAndLarge(String kind, String manifest) {
        for (int count : new int[] {10, 1000}) {
            var space = new Space("baseline");
            time(count, kind, manifest, space);
            Figures.clear(space);
        }
    }

    private static void heading() {
        Figures.heading("Jobs due at once", "Kind", "Median, s", "99th percentile, s", "Operator's peak, MiB");
    }

    private static void time(int count, String kind, String manifest, Space space) {
        Instant slot = Figures.slotIn(count < 100 ? 3 : 45);
        Figures.inParallel(
                count,
                i -> CLIENT.resource(manifest.replace("NAME", "job" + i).replace("SCHEDULE", Figures.cron(slot)))
                        .inNamespace(space.name)
                        .create());
        assertThat(Instant.now()).isBefore(slot);
        Cluster.sleepUntil(slot);
        // The server's own record, since a watch would take its share of the two cores.
        var delays = new AtomicReference<List<Double>>();
        Cluster.sleep(Duration.ofSeconds(count < 100 ? 2 : 15));
        Cluster.await("the pods", () -> {
            delays.set(Audit.since(slot)
                    .filter(call -> call.is("create", "pods", space))
                    .map(call -> Figures.seconds(slot, call.at()))
                    .toList());
            Cluster.sleep(Duration.ofSeconds(delays.get().size() < count ? 10 : 0));
            return delays.get().size() >= count;
        });
        assertThat(delays.get()).hasSize(count);
        Figures.row(
                count,
                kind,
                Figures.percentile(delays.get(), 50),
                Figures.percentile(delays.get(), 99),
                kind.equals("ClaudeJob") ? Figures.peakMiB(Figures.ofOperator("status")) : "");
    }
}
