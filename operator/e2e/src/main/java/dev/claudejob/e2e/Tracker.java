package dev.claudejob.e2e;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import dev.claudejob.core.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** An MCP server over HTTP, with one tool, that wants a token. */
public final class Tracker {
    public static final String TOKEN = "dummy-tracker-token";
    public static final String ANSWER = "No known issue matches.";

    /** @param path under /mcp, at which the server gives 502 until it is no longer down */
    public record Outage(String path, boolean down) {}

    private final Map<String, Boolean> down = new ConcurrentHashMap<>();

    Tracker() {}

    void set(Outage outage) {
        down.put(outage.path, outage.down);
    }

    void serve(HttpExchange exchange) throws IOException {
        if (down.getOrDefault(exchange.getRequestURI().getPath(), false)) {
            Replies.json(exchange, 502, Map.of());
            return;
        }
        if (!("Bearer " + TOKEN).equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
            Replies.json(exchange, 403, Map.of());
            return;
        }
        JsonNode request = Json.MAPPER.readTree(exchange.getRequestBody());
        if (!request.has("id")) {
            exchange.sendResponseHeaders(exchange.getRequestMethod().equals("POST") ? 202 : 405, -1);
            exchange.close();
            return;
        }
        ObjectNode reply = Json.MAPPER.createObjectNode().put("jsonrpc", "2.0").set("id", request.get("id"));
        Replies.json(
                exchange,
                200,
                switch (request.path("method").asText()) {
                    case "initialize" ->
                        reply.putPOJO(
                                "result",
                                Map.of(
                                        "protocolVersion",
                                        "2025-06-18",
                                        "capabilities",
                                        Map.of("tools", Map.of()),
                                        "serverInfo",
                                        Map.of("name", "tracker", "version", "1")));
                    case "tools/list" ->
                        reply.putPOJO(
                                "result",
                                Map.of(
                                        "tools",
                                        List.of(Map.of(
                                                "name",
                                                "search",
                                                "description",
                                                "Searches the issues.",
                                                "inputSchema",
                                                Map.of("type", "object")))));
                    case "tools/call" ->
                        reply.putPOJO("result", Map.of("content", List.of(Map.of("type", "text", "text", ANSWER))));
                    default -> reply.putPOJO("error", Map.of("code", -32601, "message", "Method not found"));
                });
    }
}
