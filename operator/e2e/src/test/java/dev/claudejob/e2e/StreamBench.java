package dev.claudejob.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.claudejob.core.Json;
import dev.claudejob.core.status.Report;
import dev.claudejob.images.SidecarFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;

/** Runs the image's sidecar over folders, from its start to its verdict, beside jq selecting the same lines of the same file. */
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
class StreamBench {
    private static final Path RECORDINGS = Path.of("operator/core/src/test/resources/recordings");
    private static final int ROUNDS = 5;

    @TempDir
    Path scratch;

    @Test
    void stream() throws Exception {
        String recording = Files.readString(RECORDINGS.resolve("2.1.358-subagent-fg-exhausted.jsonl"));
        String ending = Files.readString(RECORDINGS.resolve("2.1.358-success.jsonl"));
        String source = Files.readString(Path.of("hack/cluster"));
        Figures.heading("Stream", "MB", "Sidecar, s", "jq, s", "Times as fast", "Sidecar's peak, MiB");
        time("One short run", "", 0, ending);
        time("Short lines", recording, 200_000_000 / recording.length(), ending);
        String toolOutput = toolResult(source.repeat(3));
        time("Tool outputs of 30 kB", toolOutput, 200_000_000 / toolOutput.length(), ending);
        time("One line", toolResult(source.repeat(9500)), 1, ending);
    }

    @Test
    void waiting() throws Exception {
        SidecarFolder folder = SidecarFolder.create(Files.createTempDirectory(scratch, "pod"));
        Files.writeString(folder.stream(), """
            {"type":"system","subtype":"api_retry","attempt":12,"retry_delay_ms":300000,"error_status":529,"error":"overloaded"}
            """);
        Process sidecar = Figures.startSidecar(folder);
        Cluster.sleep(Duration.ofSeconds(5));
        double before = Figures.cpuSeconds(Figures.of(sidecar, "stat"));
        Cluster.sleep(Duration.ofSeconds(60));
        Figures.heading("While waiting", "Share of a core, %", "Sidecar's peak, MiB");
        Figures.row(
                "One minute",
                (Figures.cpuSeconds(Figures.of(sidecar, "stat")) - before) / 60 * 100,
                Figures.peakMiB(Figures.of(sidecar, "status")));
        assertThat(Files.readString(folder.root().resolve("dev/termination-log")))
                .contains("Waiting");
        sidecar.destroyForcibly().waitFor();
    }

    private static String toolResult(String text) {
        return Json.write(Map.of(
                        "type",
                        "user",
                        "message",
                        Map.of("content", List.of(Map.of("type", "tool_result", "content", text)))))
                + "\n";
    }

    private void time(String title, String text, int copies, String ending) throws Exception {
        Path file = Files.createTempFile(scratch, "stream", ".jsonl");
        try (var writer = Files.newBufferedWriter(file)) {
            for (int i = 0; i < copies; i++) {
                writer.write(text);
            }
            writer.write(ending);
        }
        List<Double> times = new ArrayList<>();
        long peakMiB = 0;
        for (int round = 0; round < ROUNDS; round++) {
            SidecarFolder folder = SidecarFolder.create(Files.createTempDirectory(scratch, "pod"));
            Files.createLink(folder.stream(), file);
            folder.endStream();
            Instant start = Instant.now();
            Process sidecar = Figures.startSidecar(folder);
            folder.awaitVerdict(sidecar);
            times.add(Figures.seconds(start, Instant.now()));
            peakMiB = Math.max(peakMiB, Figures.peakMiB(Figures.of(sidecar, "status")));
            sidecar.destroyForcibly().waitFor();
            assertThat(Report.parse(Files.readString(folder.root().resolve("dev/termination-log")))
                            .orElseThrow()
                            .answer())
                    .as("the last line's answer")
                    .isNotNull();
        }
        double ours = Figures.percentile(times, 50);
        double jq = Figures.median(
                ROUNDS,
                () -> Cluster.run(
                        "sh",
                        "-c",
                        "jq -c 'select(.type == \"result\" or .subtype == \"api_retry\")' \"$0\" >/dev/null",
                        file.toString()));
        Figures.row(title, Files.size(file) / 1e6, ours, jq, jq / ours, peakMiB);
    }
}
