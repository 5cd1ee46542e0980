package dev.claudejob.controller.kube;

import static java.util.Objects.requireNonNull;

import dev.claudejob.controller.cluster.ResourceCache;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.reconciler.Constants;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.health.InformerHealthIndicator;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.AbstractEventSource;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.ResourceEventAware;
import io.javaoperatorsdk.operator.processing.event.source.controller.ControllerEventSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A JOSDK controller's informer and queue. */
final class InformerStore<R extends HasMetadata> extends AbstractEventSource<Void, R>
        implements ResourceCache.Store<R>, ResourceEventAware<R> {
    private final CountDownLatch unstarted;
    private final Map<String, Function<R, List<String>>> indexers = new HashMap<>();
    private Consumer<ResourceCache.Change<R>> listener = _ -> {};
    private @Nullable ControllerEventSource<R> informer;

    /** @param unstarted counts the stores of all kinds that JOSDK has not started */
    InformerStore(CountDownLatch unstarted) {
        super(Void.class, "store");
        this.unstarted = unstarted;
    }

    List<EventSource<?, R>> attach(EventSourceContext<R> context) {
        informer = (ControllerEventSource<R>) context.getPrimaryCache();
        informer.addIndexers(indexers);
        return List.of(this);
    }

    /** JOSDK calls this after it has started this kind's informer, and reconciles nothing of it until this returns. */
    @Override
    public void start() {
        unstarted.countDown();
        try {
            unstarted.await();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
        super.start();
    }

    /** JOSDK goes on without an informer that is slow or forbidden, and a decision on half a cache could repeat work. */
    boolean hasSynced(String namespace) {
        Map<String, InformerHealthIndicator> informers =
                requireNonNull(informer).informerHealthIndicators();
        InformerHealthIndicator covering =
                informers.getOrDefault(namespace, informers.get(Constants.WATCH_ALL_NAMESPACES));
        return covering != null && covering.hasSynced();
    }

    @Override
    public void addIndex(String name, Function<R, List<String>> keys) {
        indexers.put(name, keys);
    }

    @Override
    public Optional<R> get(String namespace, String name) {
        return requireNonNull(informer).get(new ResourceID(name, namespace));
    }

    @Override
    public List<R> byIndex(String index, String key) {
        return requireNonNull(informer).byIndex(index, key);
    }

    @Override
    public Stream<R> all() {
        return informer == null || unstarted.getCount() > 0 ? Stream.empty() : informer.list();
    }

    @Override
    public R writeThrough(R resource, UnaryOperator<R> write) {
        return requireNonNull(informer).eventFilteringUpdateAndCacheResource(resource, write);
    }

    @Override
    public void wake(R resource) {
        getEventHandler()
                .handleEvent(new io.javaoperatorsdk.operator.processing.event.Event(ResourceID.fromResource(resource)));
    }

    @Override
    public void onChange(Consumer<ResourceCache.Change<R>> onlyListener) {
        listener = onlyListener;
    }

    @Override
    public void onResourceCreated(R resource) {
        announce(new ResourceCache.Change<>(null, resource, false));
    }

    @Override
    public void onResourceUpdated(R resource, R before) {
        announce(new ResourceCache.Change<>(before, resource, false));
    }

    @Override
    public void onResourceDeleted(R resource) {
        announce(new ResourceCache.Change<>(null, resource, true));
    }

    @Override
    public Set<Void> getSecondaryResources(R primary) {
        return Set.of();
    }

    private void announce(ResourceCache.Change<R> change) {
        // Until then nothing is reconciled, and afterwards everything is.
        if (unstarted.getCount() == 0) {
            listener.accept(change);
        }
    }
}
