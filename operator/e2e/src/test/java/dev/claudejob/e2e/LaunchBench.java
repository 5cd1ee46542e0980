package dev.claudejob.e2e;

import static dev.claudejob.e2e.Cluster.CLIENT;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** Times a slot that many jobs share, up to the creation of their pods, beside as many CronJobs. No pod is scheduled. */
@Isolated
class LaunchBench {
    private static final String GATES = "schedulingGates: [{name: example.com/hold}]";

    @Test
    void launch() {
        System.out.println("| Jobs due at once | Kind | Median pod, s | Last pod, s |\n|---|---|---|---|");
        for (int count : new int[] {1, 500}) {
            time(count, "ClaudeJob", """
                    apiVersion: claudejob.dev/v1alpha1
                    kind: ClaudeJob
                    metadata: {name: NAME}
                    spec: {prompt: p, version: 2.1.358, schedule: "SCHEDULE", deadline: {after: 1h}, pod: {%s}}
                    """.formatted(GATES));
            time(count, "CronJob", """
                    apiVersion: batch/v1
                    kind: CronJob
                    metadata: {name: NAME}
                    spec:
                      schedule: "SCHEDULE"
                      timeZone: UTC
                      jobTemplate: {spec: {template: {spec: {restartPolicy: Never, %s, containers: [{name: c, image: none}]}}}}
                    """.formatted(GATES));
        }
    }

    private static void time(int count, String kind, String manifest) {
        var space = new Space("baseline");
        Instant slot = Instant.now().plusSeconds(62 + count / 25).truncatedTo(ChronoUnit.MINUTES);
        String schedule = slot.atOffset(ZoneOffset.UTC).getMinute() + " * * * *";
        for (int i = 0; i < count; i++) {
            CLIENT.resource(manifest.replace("NAME", "job" + i).replace("SCHEDULE", schedule))
                    .inNamespace(space.name)
                    .create();
        }
        assertThat(Instant.now()).isBefore(slot);
        Map<String, Duration> delays = new ConcurrentHashMap<>();
        try (var _ = Cluster.follow(
                CLIENT.pods().inNamespace(space.name),
                pod -> delays.putIfAbsent(pod.getMetadata().getName(), Duration.between(slot, Instant.now())))) {
            Cluster.await("the pods", () -> delays.size() >= count);
        }
        List<Duration> sorted = delays.values().stream().sorted().toList();
        assertThat(sorted).hasSize(count);
        System.out.printf(
                "| %d | %s | %.2f | %.2f |%n",
                count,
                kind,
                sorted.get(count / 2).toMillis() / 1000.0,
                sorted.getLast().toMillis() / 1000.0);
        Cluster.run("kubectl", "delete", "namespace", space.name, "--timeout=300s");
    }
}
