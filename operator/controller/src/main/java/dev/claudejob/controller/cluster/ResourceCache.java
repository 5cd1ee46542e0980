package dev.claudejob.controller.cluster;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One kind's cache, shared by all reconcilers, and the way to wake that kind's own. An informer for each reader would hold and parse every object again. */
public final class ResourceCache<R extends HasMetadata> {
    /** @param before null if the resource is new or has been deleted */
    public record Change<R>(@Nullable R before, R latest, boolean deleted) {}

    /** What keeps the objects and the queue of reconciles. It lags behind the API server, except for status written through it. */
    public interface Store<R> {
        void addIndex(String name, Function<R, List<String>> keys);

        Optional<R> get(String namespace, String name);

        List<R> byIndex(String index, String key);

        Stream<R> all();

        R writeThrough(R resource, UnaryOperator<R> write);

        void wake(R resource);

        void onChange(Consumer<Change<R>> listener);
    }

    private final Store<R> store;
    private final List<Consumer<Change<R>>> listeners = new CopyOnWriteArrayList<>();

    ResourceCache(Store<R> store) {
        this.store = store;
        store.onChange(this::announce);
    }

    public void addIndex(String name, Function<R, List<String>> keys) {
        store.addIndex(name, keys);
    }

    public Optional<R> get(String namespace, String name) {
        return store.get(namespace, name);
    }

    /** The index lags behind the operator's own writes; looking each entry up by name does not. */
    public List<R> byIndex(String index, String key) {
        return store.byIndex(index, key).stream()
                .flatMap(found -> get(
                        found.getMetadata().getNamespace(), found.getMetadata().getName())
                        .stream())
                .toList();
    }

    public Stream<R> all() {
        return store.all();
    }

    /** The store keeps the operator's own writes from its listeners, so they are told here. */
    public void write(R before, R wanted, UnaryOperator<R> write) {
        announce(new Change<>(before, store.writeThrough(wanted, write), false));
    }

    public void wake(R resource) {
        store.wake(resource);
    }

    public void wake(String namespace, String name) {
        get(namespace, name).ifPresent(this::wake);
    }

    public void onChange(Consumer<Change<R>> listener) {
        listeners.add(listener);
    }

    /** Takes what to do with the uid of a resource that is gone. */
    public void onDelete(Consumer<String> listener) {
        onChange(change -> {
            if (change.deleted()) {
                listener.accept(change.latest().getMetadata().getUid());
            }
        });
    }

    private void announce(Change<R> change) {
        listeners.forEach(listener -> listener.accept(change));
    }
}
