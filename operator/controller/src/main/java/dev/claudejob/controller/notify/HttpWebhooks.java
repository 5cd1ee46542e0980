package dev.claudejob.controller.notify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.claudejob.core.Text;
import dev.claudejob.core.Times;
import dev.claudejob.core.stream.Masker;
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
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Posts to the URLs that are mounted into the operator's pod. */
public final class HttpWebhooks implements Webhooks {
    private static final Duration TIMEOUT = Duration.ofSeconds(15);

    private static final Duration LONGEST_PAUSE = Duration.ofDays(1);
    private static final int MAX_READ_BYTES = 4096;
    private static final int MAX_QUOTED_BYTES = 300;

    private final Path urls;
    private @Nullable HttpClient http;

    /** @param urls a folder with one file for each target, read at each try so that a mended Secret needs no restart */
    public HttpWebhooks(Path urls) {
        this.urls = urls;
    }

    @Override
    public CompletableFuture<Reply> post(String target, String body) {
        return CompletableFuture.supplyAsync(() -> send(target, body), Thread::startVirtualThread);
    }

    private Reply send(String target, String body) {
        try {
            URI url = URI.create(Files.readString(urls.resolve(target)).strip());
            HttpRequest request = HttpRequest.newBuilder(url)
                    .timeout(TIMEOUT)
                    .header("Content-Type", "application/json")
                    .POST(HttpRequest.BodyPublishers.ofString(body))
                    .build();
            HttpResponse<InputStream> response = http().send(request, HttpResponse.BodyHandlers.ofInputStream());
            try (InputStream text = response.body()) {
                String said = response.statusCode() / 100 == 2
                        ? ""
                        : Text.excerpt(withoutUrl(beginning(text), url), MAX_QUOTED_BYTES);
                return new Reply(
                        response.statusCode(),
                        "the webhook answered " + response.statusCode() + (said.isEmpty() ? "" : ": " + said),
                        response.headers()
                                .firstValue("Retry-After")
                                .map(HttpWebhooks::pause)
                                .orElse(Duration.ZERO));
            }
        } catch (NoSuchFileException | IllegalArgumentException e) {
            return Reply.none("its Secret is missing or holds no http(s) URL");
        } catch (IOException | InterruptedException e) {
            return Reply.none(
                    "the webhook could not be reached (" + e.getClass().getSimpleName() + ")");
        }
    }

    /** The request's timeout does not cover a body. */
    private static String beginning(InputStream body) throws InterruptedException {
        var reading = new FutureTask<>(() -> new String(body.readNBytes(MAX_READ_BYTES), UTF_8));
        Thread.startVirtualThread(reading);
        try {
            return reading.get(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException e) {
            return "";
        }
    }

    /** Error pages often quote the path, which is where the token is. */
    private static String withoutUrl(String text, URI url) {
        String path = requireNonNullElse(url.getRawPath(), "");
        return new Masker(Stream.concat(
                                Stream.of(url.toString(), path),
                                Stream.of(url.toString().split("[/?&=]", -1)))
                        .toList())
                .mask(text);
    }

    /** The header holds seconds or a date. */
    private static Duration pause(String header) {
        try {
            Duration asked = header.matches("\\d{1,12}")
                    ? Duration.ofSeconds(Long.parseLong(header))
                    : Times.elapsed(
                            Instant.now(),
                            OffsetDateTime.parse(header, DateTimeFormatter.RFC_1123_DATE_TIME)
                                    .toInstant());
            return Collections.min(List.of(asked, LONGEST_PAUSE));
        } catch (DateTimeParseException e) {
            return Duration.ZERO;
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
