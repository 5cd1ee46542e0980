package dev.claudejob.controller.notify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpWebhooksTest {
    @TempDir
    Path urls;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        30                            | 30
        Fri, 31 Dec 2100 23:59:59 GMT | 86400
        soon                          | 0
        """)
    void aRefusalIsQuotedWithoutTheUrlAndItsPauseIsRead(String retryAfter, long seconds) throws IOException {
        HttpServer server =
                HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/", exchange -> {
                    try (exchange) {
                        exchange.getResponseHeaders().set("Retry-After", retryAfter);
                        exchange.sendResponseHeaders(429, 0);
                        exchange.getResponseBody()
                                .write(("Too many for\n" + exchange.getRequestURI() + " and a-secret-token")
                                        .getBytes(UTF_8));
                    }
                });
        server.start();
        try {
            Files.writeString(
                    urls.resolve("team"),
                    "http://localhost:%d/hook/a-secret-token\n"
                            .formatted(server.getAddress().getPort()));

            assertThat(new HttpWebhooks(urls).post("team", "{}").join())
                    .isEqualTo(new Webhooks.Reply(
                            429, "the webhook answered 429: Too many for *** and ***", Duration.ofSeconds(seconds)));
        } finally {
            server.stop(0);
        }
    }
}
