package dev.claudejob.controller;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.claudejob.controller.kube.AccessCheck;
import dev.claudejob.controller.metrics.OperatorMetrics;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Executors;

/** Serves the probes and the metrics. A standby is ready too, or a rolling update could never finish. */
final class Endpoints {
    private static final int PORT = Integer.getInteger("claudejob.port", 8080);

    private Endpoints() {}

    static void serve(OperatorMetrics metrics, AccessCheck access) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(PORT), 0);
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.createContext("/healthz", exchange -> reply(exchange, 200, "ok\n"));
        server.createContext("/readyz", exchange -> {
            List<AccessCheck.Missing> missing = access.missing();
            reply(exchange, missing.isEmpty() ? 200 : 503, missing.isEmpty() ? "ok\n" : "missing: " + missing + "\n");
        });
        server.createContext("/metrics", exchange -> reply(exchange, 200, metrics.scrape(Instant.now())));
        server.start();
    }

    private static void reply(HttpExchange exchange, int status, String text) throws IOException {
        try (exchange) {
            byte[] body = text.getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
        }
    }
}
