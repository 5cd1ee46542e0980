package dev.claudejob.core.supervise.decide;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.claudejob.core.Json;
import dev.claudejob.core.Text;
import dev.claudejob.core.status.Report;
import dev.claudejob.core.stream.LineSplitter;
import dev.claudejob.core.stream.Masker;
import dev.claudejob.core.stream.StreamParser;
import dev.claudejob.core.supervise.plan.RunPlan;
import dev.claudejob.core.supervise.state.Exit;
import dev.claudejob.core.supervise.state.RunState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Plays the real CLI's recorded output. recordings/index.tsv describes each run. */
class RecordingsTest {
    private static final Path RECORDINGS = Path.of("src/test/resources/recordings");

    /** For each recording: where the run stands once the CLI has exited, and its retries. Waiting means a resume. */
    private static final String TRUTH = """
            2.1.358-success                        Succeeded/Completed            0
            2.1.358-success-bash                   Succeeded/Completed            0
            2.1.358-wd-cap-per-request             Succeeded/Completed            6
            2.1.358-529-exhausted                  Waiting/Overloaded             2
            2.1.358-500-exhausted                  Waiting/ServerError            10
            2.1.358-wd-500-long                    Succeeded/Completed            11
            2.1.358-wd-529-long                    Waiting/Overloaded             12
            2.1.358-wd-529-cap5s                   Waiting/Overloaded             4
            2.1.358-wd-429-ra20-cap5s              Waiting/RateLimited            1
            2.1.358-wd-refused                     Waiting/NetworkError           2
            2.1.358-wd-hang-apitimeout             Waiting/NetworkError           3
            2.1.358-oauth-wd-usage-heartbeat-ok    Succeeded/Completed            1
            2.1.358-oauth-wd-usage-far-capped      Failed/UsageLimit              0
            2.1.301-oauth-wd-usage-far-capped      Failed/UsageLimit              0
            2.1.358-oauth-wd-usage-mw2s-uw2h       Waiting/UsageLimit             1
            2.1.358-oauth-wd-429-plain             Waiting/RateLimited            1
            2.1.358-oauth-wd-org-spend             Failed/SpendLimit              0
            2.1.358-wd-spend-429-tier-capped       Failed/SpendLimit              3
            2.1.358-wd-credit-400                  Failed/SpendLimit              0
            2.1.358-wd-helper-401-mr4              Failed/AuthenticationFailed    4
            2.1.358-wd-404-model                   Failed/ModelNotFound           0
            2.1.358-wd-prompt-too-long             Failed/InvalidRequest          0
            2.1.358-wd-tls                         Failed/TlsError                0
            2.1.358-permission-denied              Failed/PermissionDenied        0
            2.1.358-max-turns                      Failed/MaxTurns                0
            2.1.358-max-budget                     Failed/CostLimit               0
            2.1.358-sigint-in-retry                Waiting/NoResult               1
            2.1.358-sigterm-in-retry               Waiting/NoResult               1
            2.1.358-subagent-fg-exhausted          Failed/SubagentFailed          3
            2.1.358-subagent-bg-ceiling-default    Failed/SubagentFailed          1
            2.1.358-bg-bash-then-529               Waiting/Overloaded             1
            2.1.358-wd-fallback                    Succeeded/Completed            2
            """;

    /** @param exit null for the run that was still going when the recording ended */
    record Recording(String name, Integer exit, Duration length) {
        byte[] bytes() throws IOException {
            return Files.readAllBytes(RECORDINGS.resolve(name + ".jsonl"));
        }

        @Override
        public String toString() {
            return name;
        }
    }

    static List<Recording> recordings() throws IOException {
        return Files.readAllLines(RECORDINGS.resolve("index.tsv")).stream()
                .skip(1)
                .map(line -> line.split("\t", -1))
                .map(row -> new Recording(
                        row[0].replace(".jsonl", ""),
                        row[6].contains("still waiting") ? null : Integer.valueOf(row[4]),
                        Duration.ofMillis((long) (Double.parseDouble(row[5]) * 1000))))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("recordings")
    void givesItsTrueCause(Recording recording) throws IOException {
        Report report = play(recording, recording.bytes(), () -> Integer.MAX_VALUE, false);

        String actual = "%s %s/%s %d"
                .formatted(
                        recording.name,
                        report.summary().phase(),
                        report.summary().reason(),
                        report.progress().retry().count());
        assertThat(TRUTH.lines()
                        .map(line -> line.replaceAll(" +", " "))
                        .filter(line -> line.startsWith(recording.name + " ")))
                .containsExactly(actual);
    }

    /** The last recording ends in a sleep, which counts once it is over. */
    @ParameterizedTest
    @CsvSource({"2.1.358-wd-500-long, 217", "2.1.358-oauth-wd-usage-heartbeat-ok, 65", "2.1.358-wd-529-long, 941"})
    void heartbeatsAddNothingToTheWait(String name, long seconds) throws IOException {
        assertThat(play(name).progress().retry().waitedSeconds()).isBetween(seconds - 1, seconds);
    }

    @Test
    void detailsSurvive() throws IOException {
        assertThat(play("2.1.358-bg-bash-then-529").progress().cost().usd()).isEqualTo(0.012);
        assertThat(play("2.1.358-wd-fallback").progress().model()).isEqualTo("claude-sonnet-5-6");
        assertThat(play("2.1.301-oauth-wd-usage-far-capped")
                        .summary()
                        .exhaustion()
                        .resetsAt())
                .isEqualTo(Instant.ofEpochSecond(1799129061));
        assertThat(play("2.1.358-subagent-fg-exhausted").summary().message()).contains("Overloaded");
        assertThat(play("2.1.358-subagent-bg-ceiling-default").summary().message())
                .contains("UsageLimit");
    }

    @ParameterizedTest
    @MethodSource("recordings")
    void givesTheSameReportWhereverItIsSplitOrTheStateIsReloaded(Recording recording) throws IOException {
        Report whole = play(recording, recording.bytes(), () -> Integer.MAX_VALUE, false);
        var random = new Random(5);
        for (int longest : new int[] {2, 50, 700, 5000}) {
            assertThat(play(recording, recording.bytes(), () -> random.nextInt(1, longest), true))
                    .isEqualTo(whole);
        }
    }

    @ParameterizedTest
    @MethodSource("recordings")
    void forgedValuesNeverBreakTheReportOrItsBounds(Recording recording) throws IOException {
        var random = new Random(6);
        List<String> forgeries = List.of(
                "null",
                "-1",
                "1e999",
                "99999999999999999999",
                "[]",
                "{}",
                "true",
                "\"" + "\\u0001é".repeat(3000) + "\"",
                "\"\\ud800\"",
                "\"+999999999-01-01T00:00:00Z\"");
        Pattern value = Pattern.compile("(?<=\":)(\"[^\"\\\\]*\"|[0-9.]+|true|false|null)");
        for (int round = 0; round < 30; round++) {
            String forged = value.matcher(new String(recording.bytes(), UTF_8))
                    .replaceAll(match -> Matcher.quoteReplacement(
                            random.nextInt(8) == 0 ? forgeries.get(random.nextInt(forgeries.size())) : match.group()));
            Report report = play(recording, forged.getBytes(UTF_8), () -> Integer.MAX_VALUE, true);

            assertThat(Text.byteLength(report.line())).isLessThan(Report.MAX_LINE_BYTES);
            assertThat(Text.byteLength(report.shortLine())).isLessThan(2048);
            assertThat(Report.parse(report.shortLine()).orElseThrow().progress())
                    .isEqualTo(report.progress());
        }
    }

    private static Report play(String name) throws IOException {
        Recording recording = recordings().stream()
                .filter(candidate -> candidate.name.equals(name))
                .findFirst()
                .orElseThrow();
        return play(recording, recording.bytes(), () -> Integer.MAX_VALUE, false);
    }

    private static Report play(Recording recording, byte[] bytes, Supplier<Integer> chunkSizes, boolean reload)
            throws IOException {
        RunPlan plan = TestPlans.of(recording.name.substring(0, 7));
        Iterator<String> offsets = Files.readAllLines(RECORDINGS.resolve("timing/" + recording.name + ".txt"))
                .iterator();
        var state = new AtomicReference<>(TestPlans.launched(plan));
        LineSplitter parser = new LineSplitter(
                StreamParser.MAX_LINE_BYTES, new StreamParser(new Masker(List.of())::mask, (event, _) -> {
                    RunState next = Transitions.afterLine(state.get(), plan, event, TestPlans.START.plusMillis((long)
                            (Double.parseDouble(offsets.next()) * 1000)));
                    state.set(reload ? Json.read(Json.write(next), RunState.class) : next);
                }));
        for (int at = 0; at < bytes.length; ) {
            int size = Math.min(chunkSizes.get(), bytes.length - at);
            parser.feed(Arrays.copyOfRange(bytes, at, at + size), size);
            at += size;
        }
        Instant end = TestPlans.START.plus(recording.length);
        RunState last = recording.exit == null
                ? state.get()
                : Transitions.afterExit(state.get(), plan, new Exit(recording.exit, false, ""), end);
        Action action = Supervisor.decide(plan, last, end);
        return Reporter.report(
                plan, action instanceof Action.End ? Transitions.after(last, plan, action, end) : last, end);
    }
}
