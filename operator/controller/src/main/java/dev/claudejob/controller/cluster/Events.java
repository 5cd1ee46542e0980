package dev.claudejob.controller.cluster;

import dev.claudejob.core.Times;
import dev.claudejob.core.status.Reason;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.ObjectReferenceBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Kubernetes events. They repeat what status says, so losing one never fails a reconcile. */
public final class Events {
    private static final Logger LOG = LoggerFactory.getLogger(Events.class);

    private static final int MAX_QUEUED = 5000;

    private final KubernetesClient client;

    /** One at a time and off the reconcilers' threads, so that status never waits for an event. */
    private final Executor sender = new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(MAX_QUEUED),
            Thread.ofPlatform().daemon().name("events").factory(),
            new ThreadPoolExecutor.DiscardOldestPolicy());

    public Events(KubernetesClient client) {
        this.client = client;
    }

    public void emit(String namespace, OwnerReference about, Reason reason, String message, Instant at) {
        sender.execute(() -> send(namespace, about, reason, message, at));
    }

    private void send(String namespace, OwnerReference about, Reason reason, String message, Instant at) {
        String time = Times.wholeSeconds(at).toString();
        var event = new EventBuilder()
                .withNewMetadata()
                .withNamespace(namespace)
                .withGenerateName(about.getName() + "-")
                .endMetadata()
                .withInvolvedObject(new ObjectReferenceBuilder()
                        .withApiVersion(about.getApiVersion())
                        .withKind(about.getKind())
                        .withNamespace(namespace)
                        .withName(about.getName())
                        .withUid(about.getUid())
                        .build())
                .withType(reason.kind() == Reason.Kind.Calm ? "Normal" : "Warning")
                .withReason(reason.name())
                .withMessage(message)
                .withFirstTimestamp(time)
                .withLastTimestamp(time)
                .withCount(1)
                .withNewSource()
                .withComponent("claudejob-operator")
                .endSource()
                .build();
        try {
            client.resource(event).create();
        } catch (KubernetesClientException e) {
            if (!Api.namespaceTerminating(e)) {
                LOG.warn(
                        "Could not record the {} event of {}/{}: {}",
                        reason,
                        namespace,
                        about.getName(),
                        Api.explain(e));
            }
        }
    }
}
