package dev.claudejob.e2e;

import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** Times one job from its slot to the CLI's first request, beside a CronJob that runs the same CLI. One runs each minute. */
@Isolated
class StartBench {
    private static final int ROUNDS = 3;

    @Test
    void start() {
        var space = new Space("baseline");
        space.claim("builds", "hostPath", Cluster.CLI_BUILDS.resolve("2.1.358").toString());
        space.job("fills-the-cache").start().succeeds();
        String path = "env: [{name: PATH, value: '/builds/linux-x64:/builds/linux-arm64:/usr/bin:/bin'}%s]";
        String volumes = "volumes: [{name: builds, persistentVolumeClaim: {claimName: builds, readOnly: true}}]";
        String mounts = "volumeMounts: [{name: builds, mountPath: /builds}]";
        Map<String, BiConsumer<Job, String>> contenders = new LinkedHashMap<>();
        contenders.put(
                "CronJob",
                (job, schedule) -> space.apply(
                        """
            apiVersion: batch/v1
            kind: CronJob
            metadata: {name: %s}
            spec:
              schedule: "%s"
              timeZone: UTC
              jobTemplate:
                spec:
                  template:
                    spec: {restartPolicy: Never, %s, containers: [{name: c, image: "%s", command: [claude, -p, "%s"], envFrom: [{secretRef: {name: anthropic}}], %s, %s}]}
            """.formatted(
                                        job.name,
                                        schedule,
                                        volumes,
                                        Cluster.image("agent"),
                                        job.marker,
                                        mounts,
                                        path.formatted(
                                                ", {name: HOME, value: /tmp}, {name: CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC, value: '1'}"))));
        contenders.put(
                "ClaudeJob, preinstalled",
                (job, schedule) -> job.set("schedule", schedule)
                        .with("{%s, pod: {preinstalled: true, %s, %s}}".formatted(path.formatted(""), volumes, mounts))
                        .apply());
        contenders.put(
                "ClaudeJob, from the cache",
                (job, schedule) -> job.set("schedule", schedule).apply());

        Map<String, List<Double>> delays = new LinkedHashMap<>();
        for (int round = 0; round < ROUNDS; round++) {
            contenders.forEach((name, contender) -> {
                Instant slot = Figures.slotIn(2);
                Job job = space.job("at-" + slot.getEpochSecond()).script();
                contender.accept(job, Figures.cron(slot));
                Cluster.sleepUntil(slot.plusSeconds(8));
                Cluster.await("the first request", () -> !job.api().calls().isEmpty());
                delays.computeIfAbsent(name, _ -> new ArrayList<>())
                        .add(Figures.seconds(slot, job.api().calls().getFirst().at()));
            });
        }

        Figures.heading("Contender", "Median, s", "Slowest, s", "More than the CronJob, s");
        delays.forEach((name, times) -> Figures.row(
                name,
                Figures.percentile(times, 50),
                Figures.percentile(times, 100),
                Figures.percentile(times, 50) - Figures.percentile(delays.get("CronJob"), 50)));
        Figures.clear(space);
    }
}
