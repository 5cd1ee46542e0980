package dev.claudejob.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.regex.Pattern;

/** Kubernetes counts its limits in bytes, so text is measured and cut in UTF-8. */
public final class Text {
    private static final Pattern BLANKS = Pattern.compile("[\\s\\p{Cntrl}]+");

    private Text() {}

    public static int byteLength(String text) {
        return text.getBytes(UTF_8).length;
    }

    /** The longest prefix of whole characters that fits. */
    public static String cut(String text, int maxBytes) {
        byte[] bytes = text.substring(0, Math.min(text.length(), maxBytes + 1)).getBytes(UTF_8);
        int end = Math.min(bytes.length, maxBytes);
        while (end < bytes.length && (bytes[end] & 0xC0) == 0x80) {
            end--;
        }
        return new String(bytes, 0, end, UTF_8);
    }

    /** As {@link #excerpt}, but from the end, which is where a command says why it failed. */
    public static String lastWords(String text, int maxBytes) {
        String backwards = excerpt(new StringBuilder(text).reverse().toString(), maxBytes);
        return new StringBuilder(backwards).reverse().toString();
    }

    /** Someone else's words, made fit to quote in a one-line message. */
    public static String excerpt(String text, int maxBytes) {
        String head = cut(text, maxBytes);
        return BLANKS.matcher(head).replaceAll(" ").strip() + (head.length() < text.length() ? "..." : "");
    }

    public static String percentEncoded(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
