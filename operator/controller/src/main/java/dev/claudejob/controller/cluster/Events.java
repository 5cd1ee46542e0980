package dev.claudejob.controller.cluster;

import dev.claudejob.core.status.Reason;
import io.fabric8.kubernetes.api.model.OwnerReference;
import java.time.Instant;

/** Kubernetes events. They repeat what status says, so losing one never fails a reconcile. */
public interface Events {
    void emit(String namespace, OwnerReference about, Reason reason, String message, Instant at);
}
