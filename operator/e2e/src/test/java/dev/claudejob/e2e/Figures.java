package dev.claudejob.e2e;

import dev.claudejob.images.SidecarFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the benchmarks share: printing, percentiles, and the kernel's view of a process. */
final class Figures {
    private Figures() {}

    static void row(Object... cells) {
        System.out.println(Stream.of(cells)
                .map(cell -> cell instanceof Double number ? "%.2f".formatted(number) : cell.toString())
                .collect(Collectors.joining(" | ", "| ", " |")));
    }

    static void heading(String... columns) {
        System.out.println();
        row((Object[]) columns);
        System.out.println("|---".repeat(columns.length) + "|");
    }

    static double seconds(Instant from, Instant to) {
        return Duration.between(from, to).toNanos() / 1e9;
    }

    static double percentile(Collection<Double> values, int percent) {
        return values.stream().sorted().toList().get(Math.max(0, Math.ceilDiv(values.size() * percent, 100) - 1));
    }

    static double median(int rounds, Runnable work) {
        return percentile(
                IntStream.range(0, rounds)
                        .mapToObj(_ -> {
                            Instant start = Instant.now();
                            work.run();
                            return seconds(start, Instant.now());
                        })
                        .toList(),
                50);
    }

    /** Takes /proc/PID/status. */
    static long peakMiB(String status) {
        return Long.parseLong(status.replaceFirst("(?s).*VmHWM:\\s+(\\d+).*", "$1")) / 1024;
    }

    /** Takes /proc/PID/stat. */
    static double cpuSeconds(String stat) {
        String[] fields = stat.split(" ", -1);
        return (Long.parseLong(fields[13]) + Long.parseLong(fields[14])) / 100.0;
    }

    /** A file of the leading operator's /proc/PID. */
    static String ofOperator(String file) {
        return Cluster.run("kubectl", "exec", "-n", Cluster.SYSTEM, Cluster.leader(), "--", "cat", "/proc/1/" + file);
    }

    static void restartOperator() {
        Cluster.scaleOperator(0);
        Cluster.scaleOperator(1);
    }

    static void inParallel(int count, IntConsumer work) {
        try (ExecutorService threads = Executors.newFixedThreadPool(8)) {
            IntStream.range(0, count)
                    .mapToObj(i -> CompletableFuture.runAsync(() -> work.accept(i), threads))
                    .toList()
                    .forEach(CompletableFuture::join);
        }
    }

    /** The first whole minute that is at least so far away. */
    static Instant slotIn(long seconds) {
        return Instant.now().plusSeconds(seconds + 60).truncatedTo(ChronoUnit.MINUTES);
    }

    static String cron(Instant slot) {
        return slot.atOffset(ZoneOffset.UTC).getMinute() + " "
                + slot.atOffset(ZoneOffset.UTC).getHour() + " * * *";
    }

    /** Deletes in bulk, and starts a new operator, so that the next measurement begins as this one did. */
    static void clear(Space space) {
        Cluster.scaleOperator(0);
        for (String kind : List.of(
                "claudejob.dev/v1alpha1/claudejobs",
                "claudejob.dev/v1alpha1/claudesuites",
                "batch/v1/cronjobs",
                "claudejob.dev/v1alpha1/clauderuns",
                "batch/v1/jobs")) {
            String path = "/apis/" + kind.replaceFirst("/(\\w+)$", "/namespaces/" + space.name + "/$1");
            // One request may not have the time for them all.
            Cluster.await(
                    path,
                    () -> Cluster.attempt("", "kubectl", "delete", "--raw", path + "?propagationPolicy=Background")
                                    .code()
                            == 0);
        }
        Cluster.scaleOperator(1);
        Cluster.run("kubectl", "delete", "--raw", "/api/v1/namespaces/" + space.name + "/pods");
        Cluster.run("kubectl", "delete", "namespace", space.name, "--timeout=600s");
        restartOperator();
    }

    /** The image's own sidecar, over a folder. */
    static Process startSidecar(SidecarFolder folder) throws IOException {
        String script = Files.readString(Path.of("target/images/operator/bin/claudejob-sidecar"))
                .replace("$opt/java", "target/images/java/opt/java")
                .replace("opt=/opt", "opt=$PWD/target/images/operator/opt");
        return new ProcessBuilder("sh", "-c", script, "sidecar", folder.root().toString())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    /** A file of its /proc/PID. */
    static String of(Process process, String file) throws IOException {
        return Files.readString(Path.of("/proc/" + process.pid(), file));
    }
}
