package dev.claudejob.controller.cluster;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.AbstractEventSource;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.IndexerResourceCache;
import io.javaoperatorsdk.operator.processing.event.source.ResourceEventAware;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One kind's cache, shared by all reconcilers, and the way to wake that kind's own. An informer for each reader would hold and parse every object again.
 */
public final class ResourceCache<R extends HasMetadata> extends AbstractEventSource<Void, R>
        implements ResourceEventAware<R> {
    /** @param before null if the resource is new or has been deleted */
    public record Change<R>(@Nullable R before, R latest, boolean deleted) {}

    private final CountDownLatch unsynced;
    private final Map<String, Function<R, List<String>>> indexers;
    private final List<Consumer<Change<R>>> listeners = new CopyOnWriteArrayList<>();
    private @Nullable IndexerResourceCache<R> cache;

    private volatile Instant syncedAt = Instant.MAX;

    /** @param unsynced counts the caches that are not yet full */
    ResourceCache(CountDownLatch unsynced, Map<String, Function<R, List<String>>> indexers) {
        super(Void.class, "watch");
        this.unsynced = unsynced;
        this.indexers = indexers;
    }

    public List<EventSource<?, R>> attach(EventSourceContext<R> context) {
        cache = context.getPrimaryCache();
        cache.addIndexers(indexers);
        return List.of(this);
    }

    /** JOSDK calls this once this kind's cache is full, and reconciles nothing of it until this returns. */
    @Override
    public void start() {
        unsynced.countDown();
        try {
            unsynced.await();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
        syncedAt = Instant.now();
        super.start();
    }

    Instant syncedAt() {
        return syncedAt;
    }

    public Optional<R> get(String namespace, String name) {
        return requireNonNull(cache).get(new ResourceID(name, namespace));
    }

    /** The index lags behind the operator's own writes; looking each entry up by name does not. */
    public List<R> byIndex(String index, String key) {
        return requireNonNull(cache).byIndex(index, key).stream()
                .flatMap(found -> get(
                        found.getMetadata().getNamespace(), found.getMetadata().getName())
                        .stream())
                .toList();
    }

    public Stream<R> all() {
        return cache == null || unsynced.getCount() > 0 ? Stream.empty() : cache.list();
    }

    public void wake(R resource) {
        getEventHandler()
                .handleEvent(new io.javaoperatorsdk.operator.processing.event.Event(ResourceID.fromResource(resource)));
    }

    public void wake(String namespace, String name) {
        get(namespace, name).ifPresent(this::wake);
    }

    public void onChange(Consumer<Change<R>> listener) {
        listeners.add(listener);
    }

    @Override
    public void onResourceCreated(R resource) {
        announce(new Change<>(null, resource, false));
    }

    @Override
    public void onResourceUpdated(R resource, R before) {
        announce(new Change<>(before, resource, false));
    }

    @Override
    public void onResourceDeleted(R resource) {
        announce(new Change<>(null, resource, true));
    }

    @Override
    public Set<Void> getSecondaryResources(R primary) {
        return Set.of();
    }

    private void announce(Change<R> change) {
        // Until then nothing is reconciled, and afterwards everything is.
        if (unsynced.getCount() == 0) {
            listeners.forEach(listener -> listener.accept(change));
        }
    }
}
