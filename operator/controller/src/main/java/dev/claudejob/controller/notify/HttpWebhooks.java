package dev.claudejob.controller.notify;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Posts to the URLs that are mounted into the operator's pod. */
public final class HttpWebhooks implements Webhooks {
    private static final Duration TIMEOUT = Duration.ofSeconds(15);

    private final Path urls;
    private @Nullable HttpClient http;

    /** @param urls a folder with one file for each target, read at each try so that a mended Secret needs no restart */
    public HttpWebhooks(Path urls) {
        this.urls = urls;
    }

    @Override
    public CompletableFuture<Optional<String>> post(String target, String body) {
        return CompletableFuture.supplyAsync(() -> send(target, body), Thread::startVirtualThread);
    }

    private Optional<String> send(String target, String body) {
        try {
            HttpRequest request = HttpRequest.newBuilder(
                            URI.create(Files.readString(urls.resolve(target)).strip()))
                    .timeout(TIMEOUT)
                    .header("Content-Type", "application/json")
                    .POST(HttpRequest.BodyPublishers.ofString(body))
                    .build();
            HttpResponse<InputStream> response = http().send(request, HttpResponse.BodyHandlers.ofInputStream());
            // Unread, since the timeout does not cover a body.
            response.body().close();
            return response.statusCode() / 100 == 2
                    ? Optional.empty()
                    : Optional.of("the webhook answered " + response.statusCode());
        } catch (NoSuchFileException | IllegalArgumentException e) {
            return Optional.of("its Secret is missing or holds no http(s) URL");
        } catch (IOException | InterruptedException e) {
            return Optional.of(
                    "the webhook could not be reached (" + e.getClass().getSimpleName() + ")");
        }
    }

    /** Built at the first message, to keep it out of the operator's start. */
    private synchronized HttpClient http() {
        if (http == null) {
            http = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .connectTimeout(TIMEOUT)
                    .build();
        }
        return http;
    }
}
