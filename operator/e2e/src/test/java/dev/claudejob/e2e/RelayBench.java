package dev.claudejob.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.claudejob.core.Json;
import dev.claudejob.core.supervise.plan.Credential;
import dev.claudejob.images.SidecarFolder;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** The image's sidecar beside nginx and a direct connection, all to one server over TLS on loopback. */
@Isolated
class RelayBench {
    private static final int REQUESTS = 300;
    private static final int STREAMS = 10;
    private static final int EVENTS = 500;

    private static final String NGINX = """
            daemon off; master_process off; pid nginx.pid; error_log stderr;
            events {}
            http {
              access_log off; client_max_body_size 0;
              client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
              upstream api { server 127.0.0.1:API_PORT; keepalive 32; }
              server {
                listen 127.0.0.1:OWN_PORT;
                location / {
                  proxy_pass https://api; proxy_http_version 1.1; proxy_set_header Connection "";
                  proxy_set_header x-api-key a-key; proxy_buffering off; proxy_request_buffering off;
                }
              }
            }
            """;

    @TempDir
    Path scratch;

    private SSLSocketFactory sockets;

    @Test
    void relay() throws Exception {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        Path keys = Cluster.CERTIFICATES.resolve("api.p12");
        sockets = Tls.context(keys).getSocketFactory();
        HttpServer api = Tls.server(0, keys, false);
        api.setExecutor(Executors.newCachedThreadPool());
        api.createContext("/", RelayBench::answer);
        api.start();
        String direct = "https://localhost:" + api.getAddress().getPort();
        int port;
        try (var free = new ServerSocket(0)) {
            port = free.getLocalPort();
        }
        Files.writeString(
                scratch.resolve("nginx.conf"),
                NGINX.replace("API_PORT", "" + api.getAddress().getPort()).replace("OWN_PORT", "" + port));
        Process nginx = new ProcessBuilder("nginx", "-p", scratch.toString(), "-c", "nginx.conf", "-e", "stderr")
                .inheritIO()
                .start();
        SidecarFolder folder = SidecarFolder.create(scratch.resolve("pod"));
        folder.relayTo(direct, "");
        Process sidecar = Figures.startSidecar(folder);
        try {
            String relay = folder.awaitRelay(sidecar);
            byte[] megabyte = conversation(1_000_000);
            // The benchmark's own JVM is warmed up. The sidecar's is not.
            IntStream.range(0, 1000).forEach(_ -> ask(direct, megabyte, 1));
            ask(direct, conversation(0), EVENTS);
            Figures.heading(
                    "Way, ms",
                    "First request",
                    "Event, median",
                    "Event, p99",
                    "1 MB request, median",
                    "1 MB request, p99");
            measure("Direct", direct, megabyte);
            measure("nginx", "http://127.0.0.1:" + port, megabyte);
            measure("Relay", relay, megabyte);

            byte[] large = conversation(30_000_000);
            try (ExecutorService threads = Executors.newCachedThreadPool()) {
                IntStream.range(0, 21)
                        .mapToObj(i -> CompletableFuture.runAsync(
                                () -> ask(relay, i == 20 ? large : megabyte, 2 * EVENTS), threads))
                        .toList()
                        .forEach(CompletableFuture::join);
            }
            Figures.heading("Load", "Sidecar's peak, MiB");
            Figures.row("A 30 MB request and 20 streams at once", Figures.peakMiB(Figures.of(sidecar, "status")));
            assertThat(Files.readString(folder.root().resolve("claudejob/state/metered")))
                    .contains("\"output\":" + (1 + STREAMS * EVENTS + REQUESTS + 21 * 2 * EVENTS));
        } finally {
            sidecar.destroyForcibly();
            nginx.destroy();
            api.stop(0);
        }
    }

    private void measure(String way, String url, byte[] megabyte) {
        double first = timed(url, conversation(50_000));
        List<Double> events = IntStream.range(0, STREAMS)
                .boxed()
                .flatMap(_ -> ask(url, conversation(50_000), EVENTS).stream())
                .toList();
        List<Double> requests =
                IntStream.range(0, REQUESTS).mapToObj(_ -> timed(url, megabyte)).toList();
        Figures.row(
                way,
                first,
                Figures.percentile(events, 50),
                Figures.percentile(events, 99),
                Figures.percentile(requests, 50),
                Figures.percentile(requests, 99));
    }

    private double timed(String url, byte[] body) {
        long start = System.nanoTime();
        ask(url, body, 1);
        return (System.nanoTime() - start) / 1e6;
    }

    /** @return how long each event took from the server, in milliseconds */
    private List<Double> ask(String url, byte[] body, int events) {
        try {
            var connection =
                    (HttpURLConnection) URI.create(url + "/v1/messages").toURL().openConnection();
            if (connection instanceof HttpsURLConnection secure) {
                secure.setSSLSocketFactory(sockets);
            }
            connection.setRequestProperty("x-claude-code-session-id", "session");
            connection.setRequestProperty("x-api-key", Credential.ANTHROPIC_API_KEY.placeholder());
            connection.setRequestProperty("events", "" + events);
            connection.setDoOutput(true);
            connection.setFixedLengthStreamingMode(body.length);
            connection.getOutputStream().write(body);
            try (var reply = new BufferedReader(new InputStreamReader(connection.getInputStream(), UTF_8))) {
                List<Double> delays = reply.lines()
                        .filter(line -> line.contains("text_delta"))
                        .map(line -> (System.nanoTime()
                                        - Long.parseLong(line.substring(line.lastIndexOf('@') + 1, line.length() - 3)))
                                / 1e6)
                        .toList();
                assertThat(delays).hasSize(events);
                return delays;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            exchange.getRequestBody().transferTo(OutputStream.nullOutputStream());
            int events = Integer.parseInt(exchange.getRequestHeaders().getFirst("events"));
            exchange.getResponseHeaders().set("Content-Type", "text/event-stream");
            exchange.sendResponseHeaders(200, 0);
            send(
                    exchange,
                    "{'type':'message_start','message':{'model':'claude-opus-5-6','usage':{'input_tokens':1000}}}");
            for (int i = 0; i < events; i++) {
                LockSupport.parkNanos(i == 0 ? 0 : 2_000_000);
                send(
                        exchange,
                        "{'type':'content_block_delta','index':0,'delta':{'type':'text_delta','text':'@"
                                + System.nanoTime() + "'}}");
            }
            send(exchange, "{'type':'message_delta','usage':{'output_tokens':" + events + "}}");
        }
    }

    private static void send(HttpExchange exchange, String event) throws IOException {
        exchange.getResponseBody().write(("data: " + event.replace('\'', '"') + "\n\n").getBytes(UTF_8));
        exchange.getResponseBody().flush();
    }

    /** Tool results that hold source code, or one image if it is past what a context holds. */
    private static byte[] conversation(int bytes) {
        String text = bytes > 5_000_000 ? "A".repeat(bytes) : Cluster.read("hack/cluster");
        Map<String, Object> request = new LinkedHashMap<>();
        request.put("model", "claude-opus-5-6");
        request.put(
                "messages",
                Collections.nCopies(
                        bytes / text.length(),
                        Map.of("role", "user", "content", List.of(Map.of("type", "tool_result", "content", text)))));
        request.put("tools", List.of(Map.of("name", "Bash")));
        request.put("stream", true);
        return Json.write(request).getBytes(UTF_8);
    }
}
