package dev.claudejob.controller.memory;

import dev.claudejob.api.LeanJson;
import dev.claudejob.api.Names;
import dev.claudejob.controller.Fixtures;
import dev.claudejob.controller.ResourceReconciler;
import dev.claudejob.controller.cluster.ResourceCache;
import dev.claudejob.controller.cluster.RetryLater;
import dev.claudejob.core.Times;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** An informer and its queue, as JOSDK's: late but in order, with one timer for each resource, and silent about its own writes. */
final class LaggingStore<R extends HasMetadata> implements ResourceCache.Store<R> {
    private static final KubernetesSerialization JSON = LeanJson.abridging();
    private static final Duration AFTER_ERROR = Duration.ofMillis(500);

    ResourceReconciler<R> reconciler;

    private final Class<R> kind;
    private final OperatorProcess process;
    private final Map<String, R> watched = new LinkedHashMap<>();
    private final Map<String, R> written = new HashMap<>();
    private final Map<String, Function<R, List<String>>> indexers = new HashMap<>();
    private final Map<List<String>, Set<String>> indexed = new HashMap<>();
    private final Set<String> queued = new HashSet<>();
    private final Map<String, Object> timers = new HashMap<>();
    private Consumer<ResourceCache.Change<R>> listener;
    private Instant lastDelivery = Instant.EPOCH;

    LaggingStore(Class<R> kind, OperatorProcess process) {
        this.kind = kind;
        this.process = process;
    }

    void fill(Server server) {
        server.list(kind).stream().filter(LaggingStore::selected).forEach(resource -> {
            keep(name(resource), received(resource));
            wake(resource);
        });
    }

    void hear(Server.Write write) {
        if (kind.isInstance(write.latest())) {
            lastDelivery = Times.later(lastDelivery, process.now().plus(process.weather.watchLag()));
            process.at(
                    lastDelivery,
                    () -> deliver(
                            received(kind.cast(write.latest())), write.after() == null || !selected(write.after())));
        }
    }

    private void deliver(R resource, boolean gone) {
        R own = written.get(name(resource));
        boolean echo = !gone && own != null && version(own) >= version(resource);
        if (own != null && (gone || version(own) <= version(resource))) {
            written.remove(name(resource));
        }
        R before = keep(name(resource), gone ? null : resource);
        if (!echo && !(gone && before == null)) {
            listener.accept(new ResourceCache.Change<>(gone ? null : before, resource, gone));
            wake(resource);
        }
    }

    private R keep(String name, R resource) {
        R before = resource == null ? watched.remove(name) : watched.put(name, resource);
        indexers.forEach((index, keys) -> {
            Stream.ofNullable(before)
                    .flatMap(old -> keys.apply(old).stream())
                    .forEach(key -> entry(index, key).remove(name));
            Stream.ofNullable(resource)
                    .flatMap(now -> keys.apply(now).stream())
                    .forEach(key -> entry(index, key).add(name));
        });
        return before;
    }

    @Override
    public void wake(R resource) {
        String name = name(resource);
        if (queued.add(name)) {
            process.at(process.now().plus(process.weather.queueLag()), () -> {
                queued.remove(name);
                timers.remove(name);
                get("", name)
                        .filter(current -> current instanceof Pod || !current.isMarkedForDeletion())
                        .ifPresent(this::reconcile);
            });
        }
    }

    private void reconcile(R resource) {
        Optional<Instant> again;
        try {
            again = reconciler.reconcile(resource, process.now());
        } catch (RetryLater e) {
            again = Optional.of(process.now().plus(e.delay()));
        } catch (KubernetesClientException e) {
            again = Optional.of(process.now().plus(AFTER_ERROR));
        }
        again.filter(at -> !at.equals(Instant.MAX)).ifPresent(at -> {
            var timer = new Object();
            timers.put(name(resource), timer);
            process.at(at, () -> {
                if (timers.remove(name(resource), timer)) {
                    wake(resource);
                }
            });
        });
    }

    @Override
    public void addIndex(String name, Function<R, List<String>> keys) {
        indexers.put(name, keys);
    }

    @Override
    public Optional<R> get(String namespace, String name) {
        return Optional.ofNullable(written.getOrDefault(name, watched.get(name)));
    }

    @Override
    public List<R> byIndex(String index, String key) {
        return entry(index, key).stream().map(watched::get).toList();
    }

    @Override
    public Stream<R> all() {
        return watched.values().stream();
    }

    @Override
    public R writeThrough(R resource, UnaryOperator<R> write) {
        R answer = received(write.apply(resource));
        written.put(name(answer), answer);
        return answer;
    }

    @Override
    public void onChange(Consumer<ResourceCache.Change<R>> onlyListener) {
        listener = onlyListener;
    }

    private R received(R resource) {
        return process.weather.throughJson() ? JSON.unmarshal(Fixtures.YAML.asJson(resource), kind) : resource;
    }

    private Set<String> entry(String index, String key) {
        return indexed.computeIfAbsent(List.of(index, key), _ -> new LinkedHashSet<>());
    }

    private static boolean selected(HasMetadata resource) {
        return !(resource instanceof Pod) || resource.getMetadata().getLabels().containsKey(Names.HOLD);
    }

    private static String name(HasMetadata resource) {
        return resource.getMetadata().getName();
    }

    private static long version(HasMetadata resource) {
        return Long.parseLong(resource.getMetadata().getResourceVersion());
    }
}
