package dev.claudejob.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import dev.claudejob.core.Json;
import dev.claudejob.core.status.Tokens;
import dev.claudejob.e2e.Script.Kind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Writes a step in the Messages API's wire format. */
record Replies(HttpExchange exchange, Conversation.Request request, Consumer<Tokens> sent) {
    private static final long INPUT_TOKENS = 1000;
    private static final Duration FOR_EVER = Duration.ofHours(1);
    private static final Duration TIME_TO_READ = Duration.ofMillis(200);
    private static final Map<Integer, String> ERROR_TYPES = Map.of(
            400,
            "invalid_request_error",
            401,
            "authentication_error",
            403,
            "permission_error",
            404,
            "not_found_error",
            429,
            "rate_limit_error",
            529,
            "overloaded_error");

    /** Throwing makes the HTTP server close the connection, which is how a fault drops it. */
    void send(Conversation.Step step) throws IOException, InterruptedException {
        Script.Fault fault = step.fault();
        boolean streaming = request.body().path("stream").asBoolean() || onBedrock();
        String model = request.model();
        if (fault == null) {
            reply(streaming, message(model, step.turn()));
            return;
        }
        requireNonNullElse(fault.headers(), Map.<String, String>of()).forEach(exchange.getResponseHeaders()::set);
        switch (fault.kind()) {
            case HTTP_ERROR -> json(exchange, fault.status(), error(fault.status(), fault));
            case USAGE_LIMIT -> {
                exchange.getResponseHeaders().set("anthropic-ratelimit-unified-status", "rejected");
                exchange.getResponseHeaders().set("anthropic-ratelimit-unified-representative-claim", "five_hour");
                exchange.getResponseHeaders()
                        .set(
                                "anthropic-ratelimit-unified-reset",
                                Long.toString(step.faultEnd().getEpochSecond() + 1));
                json(exchange, 429, error(429, fault));
            }
            case MAX_TOKENS ->
                reply(streaming, words(model, String.valueOf(fault.message())).put("stop_reason", "max_tokens"));
            case REFUSAL -> reply(streaming, words(model, "I").put("stop_reason", "refusal"));
            case EMPTY -> reply(streaming, words(model, ""));
            case NO_RESPONSE -> Thread.sleep(FOR_EVER);
            case DISCONNECT -> throw new IOException("scripted disconnect");
            case STALL_MID_BLOCK, DROP_MID_BLOCK, DROP_AFTER_BLOCK, ERROR_MID_BLOCK, ERROR_AFTER_BLOCK -> {
                if (streaming) {
                    stream(words(model, "Let me think about that."), fault);
                } else if (fault.kind() == Kind.ERROR_MID_BLOCK) {
                    json(exchange, 529, error(529, fault));
                } else if (fault.kind() == Kind.ERROR_AFTER_BLOCK) {
                    json(exchange, fault.status(), error(fault.status(), fault));
                } else {
                    breakOff(fault);
                }
            }
        }
    }

    private void reply(boolean streaming, ObjectNode message) throws IOException, InterruptedException {
        if (streaming) {
            stream(message, null);
        } else {
            json(exchange, 200, message);
            sent.accept(
                    new Tokens(INPUT_TOKENS, message.at("/usage/output_tokens").asLong(), 0, 0));
        }
    }

    private ObjectNode words(String model, String text) {
        return message(model, new Script.Turn(text, null, null, 0, null));
    }

    static void json(HttpExchange exchange, int status, Object body) throws IOException {
        byte[] bytes = Json.MAPPER.writeValueAsBytes(body);
        exchange.getResponseHeaders().set("Content-Type", "application/json");
        exchange.sendResponseHeaders(status, bytes.length);
        exchange.getResponseBody().write(bytes);
        exchange.close();
    }

    private static ObjectNode error(int status, Script.Fault fault) {
        String type = ERROR_TYPES.getOrDefault(status, "api_error");
        ObjectNode body = event("error");
        ObjectNode error = body.putObject("error")
                .put("type", type)
                .put("message", requireNonNullElse(fault.message(), status == 529 ? "Overloaded" : type));
        if (fault.code() != null) {
            error.putObject("details").put("error_code", fault.code());
        }
        return body;
    }

    private ObjectNode message(String model, Script.Turn turn) {
        String id = UUID.randomUUID().toString().replace("-", "");
        ObjectNode message = event("message")
                .put("id", "msg_" + id)
                .put("role", "assistant")
                .put("model", model)
                .put("stop_reason", turn.tool() == null ? "end_turn" : "tool_use");
        message.putObject("usage")
                .put("input_tokens", INPUT_TOKENS)
                .put("output_tokens", turn.outputTokens() == 0 ? 100 : turn.outputTokens());
        ArrayNode content = message.putArray("content");
        if (turn.tool() == null) {
            content.addObject().put("type", "text").put("text", turn.text());
            return message;
        }

        Stream.concat(Stream.of(turn), Stream.ofNullable(turn.alongside()).flatMap(List::stream))
                .forEach(call -> content.addObject()
                        .put("type", "tool_use")
                        .put("id", "toolu_" + id + content.size())
                        .put("name", call.tool())
                        .set("input", Json.MAPPER.valueToTree(call.input())));
        return message;
    }

    private void stream(ObjectNode message, Script.@Nullable Fault fault) throws IOException, InterruptedException {
        exchange.getResponseHeaders()
                .set("Content-Type", onBedrock() ? "application/vnd.amazon.eventstream" : "text/event-stream");
        exchange.sendResponseHeaders(200, 0);
        ObjectNode start = message.deepCopy().putNull("stop_reason");
        start.putArray("content");
        start.withObjectProperty("usage").put("output_tokens", 1);
        sendEvent(event("message_start").set("message", start));
        sent.accept(new Tokens(INPUT_TOKENS, 1, 0, 0));
        for (int index = 0; index < message.path("content").size(); index++) {
            ObjectNode block = message.withArrayProperty("content").get(index).deepCopy();
            ObjectNode delta = block.has("text")
                    ? event("text_delta")
                            .put(
                                    "text",
                                    block.replace("text", block.textNode("")).asText())
                    : event("input_json_delta")
                            .put("partial_json", Json.write(block.replace("input", block.objectNode())));
            sendEvent(event("content_block_start").put("index", index).set("content_block", block));
            sendEvent(event("content_block_delta").put("index", index).set("delta", delta));
            if (fault == null || fault.kind() == Kind.DROP_AFTER_BLOCK || fault.kind() == Kind.ERROR_AFTER_BLOCK) {
                sendEvent(event("content_block_stop").put("index", index));
            }
        }
        if (fault == null) {
            sent.accept(new Tokens(0, message.at("/usage/output_tokens").asLong() - 1, 0, 0));
            ObjectNode end = event("message_delta").set("usage", message.get("usage"));
            end.putObject("delta").set("stop_reason", message.get("stop_reason"));
            sendEvent(end);
            sendEvent(event("message_stop"));
        } else if (fault.kind() == Kind.ERROR_MID_BLOCK) {
            sendEvent(error(529, fault));
        } else if (fault.kind() == Kind.ERROR_AFTER_BLOCK) {
            sendEvent(error(fault.status(), fault));
        } else {
            breakOff(fault);
        }
        exchange.close();
    }

    private static void breakOff(Script.Fault fault) throws IOException, InterruptedException {
        Thread.sleep(fault.kind() == Kind.STALL_MID_BLOCK ? FOR_EVER : TIME_TO_READ);
        throw new IOException("scripted drop");
    }

    private void sendEvent(JsonNode event) throws IOException {
        exchange.getResponseBody()
                .write(
                        onBedrock()
                                ? bedrockFrame(event)
                                : "event: %s\ndata: %s\n\n"
                                        .formatted(event.path("type").asText(), event)
                                        .getBytes(UTF_8));
        exchange.getResponseBody().flush();
    }

    private boolean onBedrock() {
        return exchange.getRequestURI().getPath().endsWith("/invoke-with-response-stream");
    }

    /** AWS's event stream: two lengths, their checksum, headers, the payload, and the checksum of all that. */
    private static byte[] bedrockFrame(JsonNode event) {
        byte[] headers = "\013:event-type\007\0\005chunk\015:message-type\007\0\005event".getBytes(UTF_8);
        byte[] payload =
                Json.write(Map.of("bytes", event.toString().getBytes(UTF_8))).getBytes(UTF_8);
        ByteBuffer frame = ByteBuffer.allocate(16 + headers.length + payload.length);
        frame.putInt(frame.capacity())
                .putInt(headers.length)
                .putInt(checksum(frame))
                .put(headers)
                .put(payload);
        return frame.putInt(checksum(frame)).array();
    }

    private static int checksum(ByteBuffer frame) {
        var crc = new CRC32();
        crc.update(frame.duplicate().flip());
        return (int) crc.getValue();
    }

    private static ObjectNode event(String type) {
        return Json.MAPPER.createObjectNode().put("type", type);
    }
}
