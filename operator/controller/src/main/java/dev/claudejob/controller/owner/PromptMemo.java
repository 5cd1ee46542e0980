package dev.claudejob.controller.owner;

import dev.claudejob.api.InvalidSpecException;
import dev.claudejob.api.Prompts;
import dev.claudejob.api.Resource;
import dev.claudejob.controller.Services;
import dev.claudejob.controller.cluster.ResourceCache;
import dev.claudejob.controller.cluster.RetryLater;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Keeps what follows from a job's or a suite's prompts, such as hashes, so that the text need be neither kept nor read
 * at each reconcile. An entry holds until the spec is edited or one of its ConfigMaps is.
 */
public final class PromptMemo<T> {
    /** @param recheckAt when its ConfigMaps are to be looked at again */
    public record Entry<T>(T value, long generation, Map<String, String> configMapVersions, Instant recheckAt) {}

    private final Services services;
    private final Map<String, Entry<T>> entriesByUid = new ConcurrentHashMap<>();

    public PromptMemo(Services services, ResourceCache<?> owners) {
        this.services = services;
        owners.onDelete(entriesByUid::remove);
    }

    public Entry<T> get(Resource<?, ?> owner, Instant now, Function<Prompts, T> derive) {
        Entry<T> known = entriesByUid.get(owner.getMetadata().getUid());
        if (known != null && known.generation == owner.generation() && now.isBefore(known.recheckAt)) {
            return known;
        }
        Prompts prompts = services.prompts(owner.namespace());
        if (known != null && known.generation == owner.generation() && prompts.stillAt(known.configMapVersions)) {
            return keep(owner, known.value, known.configMapVersions, now);
        }
        T value = derive.apply(prompts);
        return keep(owner, value, prompts.versions(), now);
    }

    /** Reads a prompt in order to run it. If that finds the entry out of date, the reconcile starts again without it. */
    public <W> W read(Resource<?, ?> owner, Supplier<Optional<W>> unlessEdited) {
        try {
            return unlessEdited.get().orElseThrow(RetryLater::stale);
        } catch (InvalidSpecException | RetryLater outOfDate) {
            entriesByUid.remove(owner.getMetadata().getUid());
            throw RetryLater.stale();
        }
    }

    private Entry<T> keep(Resource<?, ?> owner, T value, Map<String, String> versions, Instant now) {
        var entry = new Entry<>(
                value, owner.generation(), versions, versions.isEmpty() ? Instant.MAX : now.plus(Prompts.RECHECK));
        entriesByUid.put(owner.getMetadata().getUid(), entry);
        return entry;
    }
}
