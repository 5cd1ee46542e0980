package dev.claudejob.controller.notify;

import dev.claudejob.api.job.ClaudeJob;
import dev.claudejob.api.job.Notifications;
import dev.claudejob.api.job.Notifications.Notice;
import dev.claudejob.controller.Services;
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
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Posts jobs' pending notices without holding up a reconcile, in order for each target, until each is accepted. */
public final class WebhookSender {
    private static final Duration TIMEOUT = Duration.ofSeconds(15);
    private static final long LONGEST_PAUSE_SECONDS = 300;

    /** @param error null if the try succeeded or is under way */
    private record Try(
            long number,
            boolean busy,
            boolean delivered,
            @Nullable String error) {}

    private final Services services;
    private final Path urls;
    private final Map<String, Map<String, Try>> triesByJobUid = new ConcurrentHashMap<>();
    private @Nullable HttpClient http;

    /** @param urls a folder with one file for each target, read at each try so that a mended Secret needs no restart */
    public WebhookSender(Services services, Path urls) {
        this.services = services;
        this.urls = urls;
        services.caches().jobs.onChange(change -> {
            if (change.deleted()) {
                triesByJobUid.remove(change.latest().getMetadata().getUid());
            }
        });
    }

    /** The job's record, brought up to date with the tries made since it was written. */
    public Notifications undelivered(ClaudeJob job) {
        Notifications recorded = job.status().told();
        Map<String, Try> tries = triesByJobUid.getOrDefault(job.getMetadata().getUid(), Map.of());
        List<Notice> pending = new ArrayList<>();
        for (Notice notice : recorded.pending()) {
            Try last = tries.get(notice.id());
            if (last == null || !last.delivered) {
                pending.add(last == null || last.error == null ? notice : notice.failing(last.error));
            }
        }
        return new Notifications(pending, recorded.alerted(), recorded.informed());
    }

    public void deliver(ClaudeJob job, List<Notice> pending) {
        if (pending.isEmpty()) {
            triesByJobUid.remove(job.getMetadata().getUid());
            return;
        }
        Map<String, Try> tries =
                triesByJobUid.computeIfAbsent(job.getMetadata().getUid(), _ -> new ConcurrentHashMap<>());
        tries.keySet().retainAll(pending.stream().map(Notice::id).toList());
        Set<String> served = new HashSet<>();
        for (Notice notice : pending) {
            Try last = tries.getOrDefault(notice.id(), new Try(0, false, false, null));
            if (served.add(notice.target()) && !last.busy && !last.delivered) {
                tries.put(notice.id(), new Try(last.number + 1, true, false, last.error));
                Thread.startVirtualThread(() -> attempt(job, notice, last.number + 1, tries));
            }
        }
    }

    private void attempt(ClaudeJob job, Notice notice, long number, Map<String, Try> tries) {
        try {
            String error = post(job, notice);
            if (error != null) {
                tries.put(notice.id(), new Try(number, true, false, error));
                services.caches().jobs.wake(job.namespace(), job.name());
                Thread.sleep(Duration.ofSeconds(Math.min(1L << Math.min(number, 20), LONGEST_PAUSE_SECONDS)));
            }
            tries.put(notice.id(), new Try(number, false, error == null, error));
            services.caches().jobs.wake(job.namespace(), job.name());
        } catch (InterruptedException shuttingDown) {
            Thread.currentThread().interrupt();
        }
    }

    /** @return why it failed, if it did, in words that never hold the URL: it is a credential */
    private @Nullable String post(ClaudeJob job, Notice notice) throws InterruptedException {
        Format format = services.settings().notifyTargets().get(notice.target());
        if (format == null) {
            return "the chart's notify.targets does not declare it";
        }
        try {
            HttpRequest request = HttpRequest.newBuilder(URI.create(
                            Files.readString(urls.resolve(notice.target())).strip()))
                    .timeout(TIMEOUT)
                    .header("Content-Type", "application/json")
                    .POST(HttpRequest.BodyPublishers.ofString(format.body(job, notice)))
                    .build();
            HttpResponse<InputStream> response = http().send(request, HttpResponse.BodyHandlers.ofInputStream());
            // Unread, since the timeout does not cover a body.
            response.body().close();
            return response.statusCode() / 100 == 2 ? null : "the webhook answered " + response.statusCode();
        } catch (NoSuchFileException | IllegalArgumentException e) {
            return "its Secret is missing or holds no http(s) URL";
        } catch (IOException e) {
            return "the webhook could not be reached (" + e.getClass().getSimpleName() + ")";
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
