package dev.claudejob.controller.run;

import dev.claudejob.api.run.ClaudeRun;
import dev.claudejob.controller.ResourceReconciler;
import dev.claudejob.controller.Services;
import dev.claudejob.controller.cluster.Metadata;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Releases a deleted pod whose run is gone. Runs have no finalizer, so nothing else would. */
public record OrphanReconciler(Services services) implements ResourceReconciler<Pod> {
    private static final Duration RECHECK = Duration.ofSeconds(5);

    @Override
    public Optional<Instant> reconcile(Pod pod, Instant now) {
        if (!pod.isMarkedForDeletion()) {
            return Optional.empty();
        }
        boolean awaited = Metadata.owner(pod)
                .flatMap(owner ->
                        services.api().get(ClaudeRun.class, pod.getMetadata().getNamespace(), owner.getName()))
                .filter(run -> pod.hasOwnerReferenceFor(run) && !run.isMarkedForDeletion())
                .isPresent();
        if (awaited) {
            return Optional.of(now.plus(RECHECK));
        }
        services.api().release(pod);
        return Optional.empty();
    }
}
