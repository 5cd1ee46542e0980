package dev.claudejob.core.stream;

import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** Hides values that came from Secrets. */
public final class Masker {
    /** Shorter values, such as "1" or a region, would mask ordinary text. */
    private static final int MIN_LENGTH = 12;

    private final List<String> secrets;

    /** Each line of a value counts too: tools print keys indented, numbered or in part. */
    public Masker(Collection<String> values) {
        secrets = values.stream()
                .flatMap(value -> Stream.concat(Stream.of(value), value.lines()))
                .flatMap(value -> Stream.of(value, value.strip()))
                .filter(value -> value.length() >= MIN_LENGTH && !value.isBlank())
                .distinct()
                .toList();
    }

    public String mask(String text) {
        // Marks first and replaces after, so that masking one secret cannot break the match of an overlapping one.
        var hidden = new BitSet(0);
        for (String secret : secrets) {
            for (int at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + 1)) {
                hidden.set(at, at + secret.length());
            }
        }
        if (hidden.isEmpty()) {
            return text;
        }
        var masked = new StringBuilder();
        int shownFrom = 0;
        for (int at = hidden.nextSetBit(0); at >= 0; at = hidden.nextSetBit(shownFrom)) {
            masked.append(text, shownFrom, at).append("***");
            shownFrom = hidden.nextClearBit(at);
        }
        return masked.append(text, shownFrom, text.length()).toString();
    }
}
