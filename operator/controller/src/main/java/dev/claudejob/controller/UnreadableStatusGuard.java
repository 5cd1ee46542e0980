package dev.claudejob.controller;

import dev.claudejob.api.Conditions;
import dev.claudejob.api.Resource;
import dev.claudejob.api.run.ClaudeRun;
import dev.claudejob.controller.cluster.Owners;
import dev.claudejob.core.status.Reason;
import io.fabric8.kubernetes.api.model.Condition;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Status is the record of what has run. One that cannot be read is not acted on or replaced, but it says so. */
record UnreadableStatusGuard<R extends Resource<?, ?>>(Services services, ResourceReconciler<R> reconciler)
        implements ResourceReconciler<R> {
    @Override
    public Optional<Instant> reconcile(R resource, Instant now) {
        Resource.UnreadableStatus unreadable = resource.unreadableStatus();
        if (unreadable == null) {
            return reconciler.reconcile(resource, now);
        }
        String message =
                "%s cannot be read, so nothing is started or recorded; correct it with kubectl edit --subresource=status, or install the release that wrote it."
                        .formatted(unreadable.field());
        List<Condition> conditions = new Conditions(unreadable.conditions(), resource.generation(), now)
                .setHealth(Conditions.Health.Stalled, Reason.StatusUnreadable, message)
                .list();
        if (Conditions.problem(unreadable.conditions())
                .filter(said -> message.equals(said.getMessage()))
                .isEmpty()) {
            // A run's reason is part of its record.
            services.api()
                    .patchStatus(
                            resource,
                            resource instanceof ClaudeRun
                                    ? Map.of("conditions", conditions)
                                    : Map.of("conditions", conditions, "reason", Reason.StatusUnreadable));
            services.events()
                    .emit(resource.namespace(), Owners.reference(resource), Reason.StatusUnreadable, message, now);
        }
        return Optional.empty();
    }
}
