package dev.claudejob.core.stream;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;

/**
 * Puts together an answer that took several replies. When a reply is cut off, the CLI has the model go on, and its
 * result line holds only the last piece.
 */
public final class SplitAnswer implements LineSplitter.Listener {
    private final StringBuilder pieces = new StringBuilder();
    private Optional<String> whole = Optional.empty();

    /** The answer that ends with the latest result line's text, unmasked. */
    public Optional<String> whole() {
        return whole;
    }

    @Override
    public void line(byte[] bytes, int length) {
        JsonNode line = SparseJson.words(bytes, length);
        if (line.path("parent_tool_use_id").isTextual()) {
            return;
        }
        JsonNode message = line.path("message");
        switch (line.path("type").asText()) {
            case "assistant" -> {
                if (!message.path("model").asText().equals("<synthetic>")) {
                    message.path("content").forEach(this::add);
                }
            }
            case "user" -> {
                // After these the model answers anew, and what it had said is void.
                String words = message.path("content").path(0).path("text").asText("");
                if (line.has("refusal_retry") || words.startsWith("Stop hook")) {
                    pieces.setLength(0);
                }
            }
            case "result" -> {
                String last = line.path("result").asText("").strip();
                whole = Optional.of(pieces.toString())
                        .filter(text -> text.strip().endsWith(last));
                pieces.setLength(0);
            }
            default -> {}
        }
    }

    @Override
    public void overlongLine() {
        pieces.setLength(0);
    }

    private void add(JsonNode block) {
        String text = block.path("text").asText("");
        boolean startsOver = text.startsWith(pieces.toString().strip());
        if (startsOver || block.path("type").asText().equals("tool_use")) {
            pieces.setLength(0);
        }
        if (pieces.length() + text.length() <= StreamParser.MAX_LINE_BYTES) {
            pieces.append(text);
        }
    }
}
