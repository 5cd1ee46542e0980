package dev.claudejob.core.status;

import dev.claudejob.core.Text;

/** The start of the agent's answer, as status holds it. */
public record Answer(String text, boolean truncated) {
    public static final int MAX_BYTES = 4096;

    public static Answer of(String whole) {
        return new Answer(whole, false).cut(MAX_BYTES);
    }

    Answer cut(int maxBytes) {
        String head = Text.cut(text, maxBytes);
        return new Answer(head, truncated || head.length() < text.length());
    }
}
