package dev.claudejob.controller;

import dev.claudejob.api.Prompts;
import dev.claudejob.api.Resource;
import dev.claudejob.controller.cluster.Api;
import dev.claudejob.controller.cluster.Caches;
import dev.claudejob.controller.cluster.CreateBurst;
import dev.claudejob.controller.cluster.Events;
import dev.claudejob.controller.cluster.ResourceCache;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import java.time.Duration;
import java.time.InstantSource;

/** What every reconciler is given. */
public record Services(
        KubernetesClient client,
        Settings settings,
        Caches caches,
        Events events,
        CreateBurst burst,
        InstantSource clock) {
    /** Writes only if the resource is still as it was read, and tells those who watch its kind. */
    public <T, R extends Resource<?, T>> void writeStatus(
            ResourceCache<R> watch, Context<R> context, R blank, T status) {
        // JOSDK keeps a controller's own writes from its event sources.
        watch.onResourceUpdated(Api.writeStatus(context, blank, status), context.getPrimaryResource());
    }

    /** Call before a write that the next reconcile would make just as well. */
    public void yieldToCreates() {
        if (burst.underWay(clock.instant())) {
            throw new Api.Later(Duration.ofSeconds(1));
        }
    }

    public <R extends HasMetadata> R createOrFind(R child, HasMetadata owner) {
        burst.created(clock.instant());
        return Api.createOrFind(client, child, owner);
    }

    public Prompts prompts(String namespace) {
        return new Prompts(name ->
                client.configMaps().inNamespace(namespace).withName(name).get());
    }
}
