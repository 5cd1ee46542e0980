package dev.claudejob.core.cost;

import com.fasterxml.jackson.databind.JsonNode;
import dev.claudejob.core.status.Tokens;

/**
 * What one reply has used so far.
 *
 * @param cachedForAnHour those of the tokens written to the cache that stay for an hour
 */
public record Usage(Tokens tokens, long cachedForAnHour, long webSearches) {
    public static final Usage NONE = new Usage(Tokens.NONE, 0, 0);

    private static final long MAX_COUNT = 1_000_000_000;

    /** Takes a {@code usage} of the Messages API. Its counts are totals, and a later one may leave some out. */
    public Usage updated(JsonNode usage) {
        return new Usage(
                new Tokens(
                        grown(tokens.input(), usage.path("input_tokens")),
                        grown(tokens.output(), usage.path("output_tokens")),
                        grown(tokens.cacheRead(), usage.path("cache_read_input_tokens")),
                        grown(tokens.cacheCreation(), usage.path("cache_creation_input_tokens"))),
                grown(cachedForAnHour, usage.path("cache_creation").path("ephemeral_1h_input_tokens")),
                grown(webSearches, usage.path("server_tool_use").path("web_search_requests")));
    }

    private static long grown(long count, JsonNode total) {
        return Math.clamp(total.longValue(), count, MAX_COUNT);
    }
}
