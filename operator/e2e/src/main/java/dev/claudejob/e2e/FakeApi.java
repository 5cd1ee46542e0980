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
import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/**
 * A Messages API that the real CLI accepts, and a release mirror, for the test cluster.
 *
 * <pre>
 * POST /scripts          a {@link Script}, which replaces any with the same match
 * GET  /scripts/MATCH    its {@link Conversation.Log}
 * POST /faulty-releases  a {@link Mirror.Release}
 * POST /in/SPACE/v1/...  the API, for scripts whose match includes "in/SPACE"
 * POST /inbox/NAME       any body, and GET for all that came
 * POST /inbox-outages    an {@link Inbox.Outage}
 * POST /mcp              an MCP server
 * POST /tracker-outages  a {@link Tracker.Outage}
 * GET  /downloads        how often each release's build has been sent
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
        server.createContext("/in/", api::answer);
        var inbox = new Inbox();
        server.createContext("/inbox/", inbox::serve);
        server.createContext("/inbox-outages", exchange -> {
            inbox.set(Json.MAPPER.readValue(exchange.getRequestBody(), Inbox.Outage.class));
            Replies.json(exchange, 200, Map.of());
        });
        var tracker = new Tracker();
        server.createContext("/mcp", tracker::serve);
        server.createContext("/tracker-outages", exchange -> {
            tracker.set(Json.MAPPER.readValue(exchange.getRequestBody(), Tracker.Outage.class));
            Replies.json(exchange, 200, Map.of());
        });
        server.createContext("/downloads", exchange -> Replies.json(exchange, 200, mirror.downloads()));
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
        if (!exchange.getRequestURI().getPath().endsWith("/v1/messages")) {
            Replies.json(exchange, 200, Map.of("input_tokens", 1000));
            return;
        }
        String userAgent = requireNonNullElse(exchange.getRequestHeaders().getFirst("User-Agent"), "");
        // A request without tools is the CLI's own, such as for a title.
        String opening = request.path("tools").isEmpty()
                ? ""
                : "%s %s model=%s %s"
                        .formatted(
                                exchange.getRequestURI().getPath(),
                                userAgent,
                                request.path("model").asText(),
                                request.path("messages").path(0));
        Instant now = Instant.now();
        Conversation.Step step = conversations.entrySet().stream()
                .filter(entry -> Stream.of(entry.getKey().split("&", -1)).allMatch(opening::contains))
                .max(Comparator.comparingInt(entry -> entry.getKey().length()))
                .map(entry -> entry.getValue().next(request, userAgent, now))
                .orElse(new Conversation.Step(UNSCRIPTED, null, now));
        try {
            Replies.send(exchange, request, step);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
