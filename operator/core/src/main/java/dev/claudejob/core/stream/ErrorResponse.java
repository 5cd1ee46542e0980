package dev.claudejob.core.stream;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.claudejob.core.Json;
import dev.claudejob.core.Text;
import dev.claudejob.core.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A failure as the API itself tells it, in a response or inside a stream.
 *
 * @param retryAfter how long the server asks to be left alone, or zero
 */
public record ErrorResponse(ApiError error, Duration retryAfter) {
    private static final String LIMIT = "anthropic-ratelimit-unified-";
    private static final Pattern SECONDS = Pattern.compile("\\d{1,10}");
    private static final int MAX_WORDS_BYTES = 400;

    /**
     * @param status 0 inside a stream
     * @param headers gives a header's value, or an empty text
     * @param body with secrets masked
     */
    public static ErrorResponse parse(int status, UnaryOperator<String> headers, String body, Instant now) {
        JsonNode json = parse(body);
        JsonNode error = json.path("error");
        // Gateways have shapes of their own, and a proxy answers with a page.
        String words = Stream.of(error.path("message"), error, json.path("message"), json.path("detail"))
                .filter(JsonNode::isTextual)
                .map(JsonNode::asText)
                .findFirst()
                .orElse(body.stripLeading().startsWith("<") ? "" : body);
        Optional<Instant> reset =
                status == 429 ? seconds(headers.apply(LIMIT + "reset")).map(Instant::ofEpochSecond) : Optional.empty();
        ApiError.Rejection rejection =
                status == 429 && headers.apply(LIMIT + "status").equals("rejected")
                        ? ApiError.Rejection.of(
                                reset.orElse(null),
                                headers.apply(LIMIT + "representative-claim"),
                                headers.apply(LIMIT + "overage-disabled-reason"))
                        : ApiError.Rejection.NONE;
        String text = Stream.of(status == 0 ? "" : "HTTP " + status, Text.excerpt(words, MAX_WORDS_BYTES))
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(": "));
        return new ErrorResponse(
                new ApiError(
                        status,
                        "",
                        "",
                        error.path("details").path("error_code").asText(""),
                        error.path("type").asText(""),
                        rejection,
                        text),
                reset.map(time -> Times.elapsed(now, time))
                        .or(() -> seconds(headers.apply("retry-after")).map(Duration::ofSeconds))
                        .orElse(Duration.ZERO));
    }

    private static JsonNode parse(String body) {
        try {
            return Json.MAPPER.readTree(body);
        } catch (JsonProcessingException notJson) {
            return MissingNode.getInstance();
        }
    }

    private static Optional<Long> seconds(String header) {
        return Optional.of(header).filter(SECONDS.asMatchPredicate()).map(Long::valueOf);
    }
}
