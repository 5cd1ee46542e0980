package dev.claudejob.core.status;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;

public record Tokens(
        @JsonPropertyDescription("Input tokens that were not cached.")
        long input,

        @JsonPropertyDescription("Output tokens.") long output,

        @JsonPropertyDescription("Input tokens read from the prompt cache.")
        long cacheRead,

        @JsonPropertyDescription("Input tokens written to the prompt cache.")
        long cacheCreation) {
    public static final Tokens NONE = new Tokens(0, 0, 0, 0);

    public Tokens plus(Tokens other) {
        return new Tokens(
                input + other.input,
                output + other.output,
                cacheRead + other.cacheRead,
                cacheCreation + other.cacheCreation);
    }

    /** Of each kind, how many more these are than the others. */
    public Tokens beyond(Tokens other) {
        return new Tokens(
                Math.max(0, input - other.input),
                Math.max(0, output - other.output),
                Math.max(0, cacheRead - other.cacheRead),
                Math.max(0, cacheCreation - other.cacheCreation));
    }
}
