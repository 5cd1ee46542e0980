package dev.claudejob.controller.kube;

import dev.claudejob.controller.cluster.ApiErrors;
import dev.claudejob.controller.cluster.Events;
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

/** Sends events to the API server. */
public final class KubeEvents implements Events {
    private static final Logger LOG = LoggerFactory.getLogger(KubeEvents.class);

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

    public KubeEvents(KubernetesClient client) {
        this.client = client;
    }

    @Override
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
            if (!ApiErrors.namespaceTerminating(e)) {
                LOG.warn(
                        "Could not record the {} event of {}/{}: {}",
                        reason,
                        namespace,
                        about.getName(),
                        ApiErrors.explain(e));
            }
        }
    }
}
