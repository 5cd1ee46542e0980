package dev.claudejob.sidecar.relay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.claudejob.core.Json;
import dev.claudejob.core.stream.LineSplitter;
import java.io.IOException;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Finds the usage and any error among a streamed reply's events. The text, which is nearly all of it, is not parsed. */
final class ReplyEvents implements LineSplitter.Listener {
    private static final int MAX_LINE_BYTES = 128 * 1024;
    private static final String DATA = "data:";

    /** Holds the start of an event's JSON as far as its type. */
    private static final int HEAD_BYTES = 32;

    private final LineSplitter lines = new LineSplitter(MAX_LINE_BYTES, this);
    private final BiConsumer<String, JsonNode> usage;
    private String model = "";
    private boolean progress;
    private @Nullable String error;

    /** @param usage gets the model with each count */
    ReplyEvents(BiConsumer<String, JsonNode> usage) {
        this.usage = usage;
    }

    /** @return whether it ended any event but a ping */
    boolean feed(byte[] chunk, int length) {
        progress = false;
        lines.feed(chunk, length);
        return progress;
    }

    /** The JSON of the first error event. */
    @Nullable
    String error() {
        return error;
    }

    @Override
    public void line(byte[] bytes, int length) {
        String head = new String(bytes, 0, Math.min(length, HEAD_BYTES), UTF_8);
        progress |= head.startsWith(DATA) && !head.contains("\"ping\"");
        if (!head.startsWith(DATA) || head.contains("\"content_block_")) {
            return;
        }
        JsonNode event;
        try {
            event = Json.MAPPER.readTree(bytes, DATA.length(), length - DATA.length());
        } catch (IOException notJson) {
            return;
        }
        switch (event.path("type").asText()) {
            case "message_start" -> {
                model = event.path("message").path("model").asText();
                usage.accept(model, event.path("message").path("usage"));
            }
            case "message_delta" -> usage.accept(model, event.path("usage"));
            case "error" -> error = requireNonNullElse(error, event.toString());
            default -> {}
        }
    }

    @Override
    public void overlongLine() {}
}
