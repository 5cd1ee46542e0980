package dev.claudejob.controller.notify;

import dev.claudejob.api.job.ClaudeJob;
import dev.claudejob.api.job.Notifications;
import dev.claudejob.api.job.Notifications.Notice;
import dev.claudejob.controller.Services;
import dev.claudejob.core.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Posts jobs' pending notices without holding up a reconcile, in order for each target, until each is accepted. */
public final class Outbox {
    private static final long LONGEST_PAUSE_SECONDS = 300;

    /** @param nextAt the end of time while a try is under way or has succeeded */
    private record Try(
            long number,
            Instant nextAt,
            boolean delivered,
            @Nullable String error) {}

    private final Services services;
    private final Webhooks webhooks;
    private final Map<String, Map<String, Try>> triesByJobUid = new ConcurrentHashMap<>();

    public Outbox(Services services, Webhooks webhooks) {
        this.services = services;
        this.webhooks = webhooks;
        services.caches().jobs.onDelete(triesByJobUid::remove);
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

    /** @return when a notice that has failed is due again */
    public Optional<Instant> deliver(ClaudeJob job, List<Notice> pending, Instant now) {
        if (pending.isEmpty()) {
            triesByJobUid.remove(job.getMetadata().getUid());
            return Optional.empty();
        }
        Map<String, Try> tries =
                triesByJobUid.computeIfAbsent(job.getMetadata().getUid(), _ -> new ConcurrentHashMap<>());
        tries.keySet().retainAll(pending.stream().map(Notice::id).toList());
        Set<String> served = new HashSet<>();
        for (Notice notice : pending) {
            Try last = tries.getOrDefault(notice.id(), new Try(0, now, false, null));
            Format format = services.settings().notifyTargets().get(notice.target());
            if (served.add(notice.target()) && Times.reached(now, last.nextAt)) {
                tries.put(notice.id(), new Try(last.number + 1, Instant.MAX, false, last.error));
                var _ = (format == null
                                ? CompletableFuture.completedFuture(
                                        Optional.of("the chart's notify.targets does not declare it"))
                                : webhooks.post(notice.target(), format.body(job, notice)))
                        .thenAccept(error -> {
                            Instant again = services.clock()
                                    .instant()
                                    .plusSeconds(Math.min(2L << Math.min(last.number, 20), LONGEST_PAUSE_SECONDS));
                            tries.put(
                                    notice.id(),
                                    new Try(
                                            last.number + 1,
                                            error.isEmpty() ? Instant.MAX : again,
                                            error.isEmpty(),
                                            error.orElse(null)));
                            services.caches().jobs.wake(job.namespace(), job.name());
                        });
            }
        }
        return tries.values().stream().map(Try::nextAt).min(Comparator.naturalOrder());
    }
}
