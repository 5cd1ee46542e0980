package dev.claudejob.e2e;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How the fake API answers one conversation. Like a model, it picks its next turn from the history in the request, so
 * a prompt that is replayed gets its tool calls again, and one that is resumed does not. It continues a subagent when it is told to.
 *
 * @param match texts, joined by an ampersand, that a request's credential, user agent, model=NAME or first message must contain; the longest match wins
 */
public record Script(String match, List<Turn> turns, List<Fault> faults) {
    /**
     * One reply. The last repeats for ever.
     *
     * @param tool null for a final answer
     * @param outputTokens what the reply costs; 100 if 0
     * @param alongside more tool calls of the same reply
     */
    public record Turn(
            @Nullable String text,
            @Nullable String tool,
            @Nullable Map<String, Object> input,
            long outputTokens,
            @Nullable List<Turn> alongside) {}

    /**
     * Stands in for a turn until it is over: after so many requests or seconds, or never if both are 0.
     *
     * @param turn counts from 0
     * @param until when it is over, in place of {@code seconds} from its first request
     * @param code the error's {@code details.error_code}
     * @param credential the only one that meets it
     */
    public record Fault(
            int turn,
            Kind kind,
            int times,
            long seconds,
            int status,
            @Nullable String message,
            @Nullable String code,
            @Nullable Map<String, String> headers,
            @Nullable Instant until,
            @Nullable String credential) {}

    public enum Kind {
        HTTP_ERROR,
        /** A 429 that names the fault's end as its reset time. */
        USAGE_LIMIT,
        NO_RESPONSE,
        DISCONNECT,
        STALL_MID_BLOCK,
        DROP_MID_BLOCK,
        DROP_AFTER_BLOCK,
        ERROR_MID_BLOCK,
        /** An error of the fault's status inside the stream, after a whole block. */
        ERROR_AFTER_BLOCK,
        /** The fault's message, cut off by max_tokens. */
        MAX_TOKENS,
        REFUSAL,
        EMPTY
    }
}
