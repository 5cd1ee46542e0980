package dev.claudejob.e2e;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.claudejob.core.Json;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;

/**
 * A Messages API that the real CLI accepts, and a release mirror, for the test cluster.
 *
 * <pre>
 * POST /scripts          a {@link Script}, which replaces any with the same match
 * GET  /scripts/MATCH    its {@link Conversation.Log}
 * POST /faulty-releases  a {@link Mirror.Release}
 * </pre>
 */
public final class FakeApi {
    private static final Script.Turn UNSCRIPTED =
            new Script.Turn("This answer comes from the fake API.", null, null, 0);

    private final Map<String, Conversation> conversations = new ConcurrentHashMap<>();

    private FakeApi() {}

    /** Takes the folder of CLI builds. */
    public static void main(String[] args) throws IOException {
        var api = new FakeApi();
        var mirror = new Mirror(Path.of(args[0]));
        HttpServer server = HttpServer.create(new InetSocketAddress(8080), 512);
        server.setExecutor(Executors.newCachedThreadPool());
        server.createContext("/v1/messages", api::answer);
        server.createContext("/scripts", api::control);
        server.createContext("/releases", mirror::serve);
        server.createContext("/faulty-releases", exchange -> {
            mirror.add(Json.MAPPER.readValue(exchange.getRequestBody(), Mirror.Release.class));
            Replies.json(exchange, 200, Map.of());
        });
        server.start();
    }

    private void control(HttpExchange exchange) throws IOException {
        if (exchange.getRequestMethod().equals("POST")) {
            Script script = Json.MAPPER.readValue(exchange.getRequestBody(), Script.class);
            conversations.put(script.match(), new Conversation(script));
            Replies.json(exchange, 200, Map.of());
            return;
        }
        Conversation conversation =
                conversations.get(exchange.getRequestURI().getPath().replaceFirst("/scripts/?", ""));
        Replies.json(exchange, conversation == null ? 404 : 200, conversation == null ? Map.of() : conversation.log());
    }

    private void answer(HttpExchange exchange) throws IOException {
        JsonNode request = Json.MAPPER.readTree(exchange.getRequestBody());
        if (exchange.getRequestURI().getPath().endsWith("/count_tokens")) {
            Replies.json(exchange, 200, Map.of("input_tokens", 1000));
            return;
        }
        // A request without tools is the CLI's own, such as for a title.
        String opening = request.path("tools").isEmpty()
                ? ""
                : request.path("messages").path(0).toString();
        String userAgent = requireNonNullElse(exchange.getRequestHeaders().getFirst("User-Agent"), "");
        Instant now = Instant.now();
        Conversation.Step step = conversations.entrySet().stream()
                .filter(entry -> opening.contains(entry.getKey()))
                .findFirst()
                .map(entry -> entry.getValue().next(request, userAgent, now))
                .orElse(new Conversation.Step(UNSCRIPTED, null, now));
        try {
            Replies.send(exchange, request, step);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
