package dev.claudejob.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.claudejob.core.Json;
import dev.claudejob.core.stream.LineSplitter;
import dev.claudejob.core.stream.Masker;
import dev.claudejob.core.stream.StreamEvent;
import dev.claudejob.core.stream.StreamParser;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** Times the sidecar's stream parser, as a new process, beside jq picking the same lines out of the same file. */
@Isolated
class StreamBench {
    private static final Path RECORDING =
            Path.of("operator/core/src/test/resources/recordings/2.1.358-wd-cap-per-request.jsonl");
    private static final int ROUNDS = 3;

    @Test
    void stream(@TempDir Path folder) throws IOException {
        String recording = Files.readString(RECORDING);
        String source = Files.readString(Path.of("dev"));
        String toolOutput = Json.write(Map.of(
                        "type",
                        "user",
                        "message",
                        Map.of("content", List.of(Map.of("type", "tool_result", "content", source.repeat(10))))))
                + "\n";
        System.out.println("| Stream | MB | Parser, s | jq, s |\n|---|---|---|---|");
        time(folder, "One short run", recording, 1);
        time(folder, "Short lines", recording, 20_000);
        time(folder, "Long tool outputs", recording + toolOutput.repeat(8), 1000);
    }

    private static void time(Path folder, String title, String text, int copies) throws IOException {
        Path file = folder.resolve("stream.jsonl");
        try (var writer = Files.newBufferedWriter(file)) {
            for (int i = 0; i < copies; i++) {
                writer.write(text);
            }
        }
        String java = ProcessHandle.current().info().command().orElseThrow();
        String classes = "operator/e2e/target/test-classes:operator/sidecar/target/lib/*";
        double ours = best(
                copies, java, "-XX:+UseSerialGC", "-Xmx64m", "-cp", classes, Reader.class.getName(), file.toString());
        double jq = best(
                copies,
                "jq",
                "-n",
                "reduce (inputs | select(.subtype == \"api_retry\")) as $line (0; . + 1)",
                file.toString());
        System.out.printf("| %s | %.2f | %.2f | %.2f |%n", title, Files.size(file) / 1e6, ours, jq);
    }

    private static double best(int copies, String... command) {
        return IntStream.range(0, ROUNDS)
                .mapToDouble(_ -> {
                    long start = System.nanoTime();
                    assertThat(Cluster.run(command).strip()).as("retry lines").isEqualTo(Integer.toString(6 * copies));
                    return (System.nanoTime() - start) / 1e9;
                })
                .min()
                .orElseThrow();
    }

    static final class Reader {
        private Reader() {}

        public static void main(String[] args) throws IOException {
            var retries = new AtomicLong();
            LineSplitter parser = new LineSplitter(
                    StreamParser.MAX_LINE_BYTES,
                    new StreamParser(
                            new Masker(List.of("a-key-to-look-for"))::mask,
                            (event, _) -> retries.addAndGet(event instanceof StreamEvent.Retry ? 1 : 0)));
            byte[] chunk = new byte[64 * 1024];
            try (InputStream file = Files.newInputStream(Path.of(args[0]))) {
                for (int count = file.read(chunk); count >= 0; count = file.read(chunk)) {
                    parser.feed(chunk, count);
                }
            }
            System.out.println(retries);
        }
    }
}
