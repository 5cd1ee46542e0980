package dev.claudejob.core.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class StreamParserTest {
    private static final String RESULT =
            "{\"subtype\":\"success\",\"is_error\":false,\"result\":\"%s\",\"type\":\"result\"}\n";

    private final List<StreamEvent> events = new ArrayList<>();
    private final LineSplitter parser = new LineSplitter(
            StreamParser.MAX_LINE_BYTES,
            new StreamParser(new Masker(List.of("secret-é-value"))::mask, (event, _) -> events.add(event)));

    @Test
    void aLinesOwnTimeIsReadAndAForgedOneIgnored() {
        List<Instant> times = new ArrayList<>();
        var parser = new StreamParser(text -> text, (_, time) -> times.add(time));
        for (String time : List.of("2027-01-02T10:33:55.524Z", "2027-13-02T10:33:55.524Z", "soon")) {
            byte[] line = ("{\"written_at\":\"" + time + "\"}").getBytes(UTF_8);
            parser.line(line, line.length);
        }

        assertThat(times).containsExactly(Instant.parse("2027-01-02T10:33:55.524Z"), null, null);
    }

    @Test
    void junkIsSkippedAndTheRestIsIntactAByteAtATime() {
        for (byte b : ("Welcome!\r\n[1]\n{} {}\n" + RESULT.formatted("a\u2028答😀")).getBytes(UTF_8)) {
            parser.feed(new byte[] {b}, 1);
        }

        assertThat(events)
                .hasSize(4)
                .filteredOn(StreamEvent.Unreadable.class::isInstance)
                .hasSize(3);
        assertThat(((StreamEvent.Result) events.getLast()).text()).isEqualTo("a\u2028答😀");
    }

    @Test
    void secretsAreMaskedInsideEscapes() {
        feed(RESULT.formatted("is \\u0073ecret-\\u00e9-value."));

        assertThat(((StreamEvent.Result) events.getFirst()).text()).isEqualTo("is ***.");
    }

    @Test
    void linesPastALimitAreSkipped() {
        feed(RESULT.formatted("x".repeat(StreamParser.MAX_LINE_BYTES)));
        feed("{\"input\":" + "[".repeat(SparseJson.MAX_DEPTH) + "]".repeat(SparseJson.MAX_DEPTH) + "}\n");
        feed("{\"tasks\":[" + "{},".repeat(1_000_000) + "{}]}\n");
        feed(RESULT.formatted("x".repeat(1_000_000)));

        assertThat(events.subList(0, 3)).containsOnly(new StreamEvent.Unreadable());
        assertThat(((StreamEvent.Result) events.getLast()).text()).hasSize(1_000_000);
    }

    @Test
    void aSuccessWithoutATurnOrAnAnswerIsNone() {
        feed(RESULT.formatted(" ") + RESULT.formatted("ok\",\"num_turns\":0,\"x\":\""));

        assertThat(events)
                .extracting(event -> ((StreamEvent.Result) event).outcome())
                .containsExactly(StreamEvent.Outcome.EMPTY, StreamEvent.Outcome.COMMAND_FAILED);
    }

    private void feed(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        parser.feed(bytes, bytes.length);
    }
}
