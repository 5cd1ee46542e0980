package dev.claudejob.controller.run;

import dev.claudejob.api.run.ClaudeRun;
import dev.claudejob.controller.Services;
import dev.claudejob.controller.cluster.Api;
import dev.claudejob.controller.cluster.ResourceCache;
import dev.claudejob.controller.run.observe.PodHold;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.time.Duration;
import java.util.List;

/** Releases a deleted pod whose run is gone. Runs have no finalizer, so nothing else would. */
public final class OrphanReconciler implements Reconciler<Pod> {
    private static final Duration RECHECK = Duration.ofSeconds(5);

    private final KubernetesClient client;
    private final ResourceCache<Pod> pods;

    public OrphanReconciler(Services services) {
        client = services.client();
        pods = services.caches().pods;
    }

    @Override
    public List<EventSource<?, Pod>> prepareEventSources(EventSourceContext<Pod> context) {
        return pods.attach(context);
    }

    @Override
    public UpdateControl<Pod> reconcile(Pod pod, Context<Pod> context) {
        if (!pod.isMarkedForDeletion() || context.isPrimaryResourceDeleted()) {
            return UpdateControl.noUpdate();
        }
        boolean awaited = Api.owner(pod)
                .map(owner -> client.resources(ClaudeRun.class)
                        .inNamespace(pod.getMetadata().getNamespace())
                        .withName(owner.getName())
                        .get())
                .filter(run -> pod.hasOwnerReferenceFor(run) && !run.isMarkedForDeletion())
                .isPresent();
        if (awaited) {
            return UpdateControl.<Pod>noUpdate().rescheduleAfter(RECHECK);
        }
        PodHold.release(client, pod);
        return UpdateControl.noUpdate();
    }
}
