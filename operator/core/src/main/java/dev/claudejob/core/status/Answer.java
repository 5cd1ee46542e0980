package dev.claudejob.core.status;

import dev.claudejob.core.Text;
import org.jspecify.annotations.Nullable;

/**
 * The agent's answer, as far as status holds it.
 *
 * @param structured the whole structured output as JSON, if there is one and it fits
 */
public record Answer(
        String text, boolean truncated, @Nullable String structured) {
    public static final int MAX_BYTES = 4096;
    private static final int MAX_STRUCTURED_BYTES = 64 * 1024;

    public static Answer of(String whole, boolean structured) {
        Answer head = new Answer(whole, false, null).cut(MAX_BYTES);
        return structured && Text.byteLength(whole) <= MAX_STRUCTURED_BYTES
                ? new Answer(head.text, head.truncated, whole)
                : head;
    }

    Answer cut(int maxBytes) {
        String head = Text.cut(text, maxBytes);
        boolean whole = !truncated && head.length() == text.length();
        return new Answer(head, !whole, whole ? structured : null);
    }
}
