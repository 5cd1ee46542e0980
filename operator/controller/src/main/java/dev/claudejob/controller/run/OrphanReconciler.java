package dev.claudejob.controller.run;

import dev.claudejob.api.run.ClaudeRun;
import dev.claudejob.controller.ResourceReconciler;
import dev.claudejob.controller.Services;
import dev.claudejob.controller.cluster.Owners;
import dev.claudejob.controller.run.observe.PodFacts;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * Stops and releases a pod whose run is gone. Runs have no finalizer, so nothing else would release it; and a pod that
 * was orphaned or restored would spend money with nothing to record it.
 */
public record OrphanReconciler(Services services) implements ResourceReconciler<Pod> {
    private static final Duration RECHECK = Duration.ofSeconds(5);

    /** Whether there can be anything to do. */
    public static boolean concerns(Pod pod) {
        return pod.isMarkedForDeletion() || Owners.owner(pod).isEmpty();
    }

    @Override
    public Optional<Instant> reconcile(Pod pod, Instant now) {
        if (!concerns(pod)) {
            return Optional.empty();
        }
        boolean awaited = Owners.owner(pod)
                .flatMap(owner ->
                        services.api().get(ClaudeRun.class, pod.getMetadata().getNamespace(), owner.getName()))
                .filter(run -> pod.hasOwnerReferenceFor(run) && !run.isMarkedForDeletion())
                .isPresent();
        if (awaited) {
            return Optional.of(now.plus(RECHECK));
        }
        if (!pod.isMarkedForDeletion() && !new PodFacts(pod).ended()) {
            services.api().delete(pod);
        }
        services.api().release(pod);
        return Optional.empty();
    }
}
