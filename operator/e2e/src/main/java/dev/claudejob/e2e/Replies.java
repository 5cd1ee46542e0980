package dev.claudejob.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import dev.claudejob.core.Json;
import dev.claudejob.e2e.Script.Kind;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes a step in the Messages API's wire format. */
final class Replies {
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

    private Replies() {}

    /** Throwing makes the HTTP server close the connection, which is how a fault drops it. */
    static void send(HttpExchange exchange, JsonNode request, Conversation.Step step)
            throws IOException, InterruptedException {
        Script.Fault fault = step.fault();
        boolean streaming = request.path("stream").asBoolean();
        String model = request.path("model").asText();
        if (fault == null) {
            reply(exchange, streaming, message(model, step.turn()));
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
                reply(
                        exchange,
                        streaming,
                        words(model, String.valueOf(fault.message())).put("stop_reason", "max_tokens"));
            case REFUSAL -> reply(exchange, streaming, words(model, "I").put("stop_reason", "refusal"));
            case EMPTY -> reply(exchange, streaming, words(model, ""));
            case NO_RESPONSE -> Thread.sleep(FOR_EVER);
            case DISCONNECT -> throw new IOException("scripted disconnect");
            case STALL_MID_BLOCK, DROP_MID_BLOCK, DROP_AFTER_BLOCK, ERROR_MID_BLOCK, ERROR_AFTER_BLOCK -> {
                if (streaming) {
                    stream(exchange, words(model, "Let me think about that."), fault);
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

    private static void reply(HttpExchange exchange, boolean streaming, ObjectNode message)
            throws IOException, InterruptedException {
        if (streaming) {
            stream(exchange, message, null);
        } else {
            json(exchange, 200, message);
        }
    }

    private static ObjectNode words(String model, String text) {
        return message(model, new Script.Turn(text, null, null, 0));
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

    private static ObjectNode message(String model, Script.Turn turn) {
        String id = UUID.randomUUID().toString().replace("-", "");
        ObjectNode message = event("message")
                .put("id", "msg_" + id)
                .put("role", "assistant")
                .put("model", model)
                .put("stop_reason", turn.tool() == null ? "end_turn" : "tool_use");
        message.putObject("usage")
                .put("input_tokens", 1000)
                .put("output_tokens", turn.outputTokens() == 0 ? 100 : turn.outputTokens());
        ObjectNode block = message.putArray("content").addObject();
        if (turn.tool() == null) {
            block.put("type", "text").put("text", turn.text());
        } else {
            block.put("type", "tool_use")
                    .put("id", "toolu_" + id)
                    .put("name", turn.tool())
                    .putPOJO("input", turn.input());
        }
        return message;
    }

    private static void stream(HttpExchange exchange, ObjectNode message, Script.@Nullable Fault fault)
            throws IOException, InterruptedException {
        exchange.getResponseHeaders().set("Content-Type", "text/event-stream");
        exchange.sendResponseHeaders(200, 0);
        ObjectNode start = message.deepCopy().putNull("stop_reason");
        start.putArray("content");
        sendEvent(exchange, event("message_start").set("message", start));

        ObjectNode block = message.withArrayProperty("content").get(0).deepCopy();
        ObjectNode delta = block.has("text")
                ? event("text_delta")
                        .put("text", block.replace("text", block.textNode("")).asText())
                : event("input_json_delta").put("partial_json", Json.write(block.replace("input", block.objectNode())));
        sendEvent(exchange, event("content_block_start").put("index", 0).set("content_block", block));
        sendEvent(exchange, event("content_block_delta").put("index", 0).set("delta", delta));
        if (fault == null || fault.kind() == Kind.DROP_AFTER_BLOCK || fault.kind() == Kind.ERROR_AFTER_BLOCK) {
            sendEvent(exchange, event("content_block_stop").put("index", 0));
        }
        if (fault == null) {
            ObjectNode end = event("message_delta").set("usage", message.get("usage"));
            end.putObject("delta").set("stop_reason", message.get("stop_reason"));
            sendEvent(exchange, end);
            sendEvent(exchange, event("message_stop"));
        } else if (fault.kind() == Kind.ERROR_MID_BLOCK) {
            sendEvent(exchange, error(529, fault));
        } else if (fault.kind() == Kind.ERROR_AFTER_BLOCK) {
            sendEvent(exchange, error(fault.status(), fault));
        } else {
            breakOff(fault);
        }
        exchange.close();
    }

    private static void breakOff(Script.Fault fault) throws IOException, InterruptedException {
        Thread.sleep(fault.kind() == Kind.STALL_MID_BLOCK ? FOR_EVER : TIME_TO_READ);
        throw new IOException("scripted drop");
    }

    private static void sendEvent(HttpExchange exchange, JsonNode event) throws IOException {
        exchange.getResponseBody()
                .write("event: %s\ndata: %s\n\n"
                        .formatted(event.path("type").asText(), event)
                        .getBytes(UTF_8));
        exchange.getResponseBody().flush();
    }

    private static ObjectNode event(String type) {
        return Json.MAPPER.createObjectNode().put("type", type);
    }
}
