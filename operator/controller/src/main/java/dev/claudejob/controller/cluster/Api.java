package dev.claudejob.controller.cluster;

import dev.claudejob.api.Names;
import dev.claudejob.api.Resource;
import dev.claudejob.core.Text;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** The few ways of using the API server that the reconcilers share. */
public final class Api {

    private static final Duration AFTER_CONFLICT = Duration.ofMillis(200);

    /** Nothing is wrong, but the reconcile is to be done again, from a new snapshot. */
    public static final class Later extends RuntimeException {
        private final Duration delay;

        public Later(Duration delay) {
            super(null, null, false, false);
            this.delay = delay;
        }
    }

    private Api() {}

    /** Runs a reconcile that returns when it wants the next, if ever. */
    public static <R extends HasMetadata> UpdateControl<R> reconcile(Supplier<Optional<Duration>> body) {
        try {
            return body.get()
                    .map(delay -> UpdateControl.<R>noUpdate().rescheduleAfter(delay.plusMillis(1)))
                    .orElseGet(UpdateControl::noUpdate);
        } catch (Later e) {
            return UpdateControl.<R>noUpdate().rescheduleAfter(e.delay);
        }
    }

    /** Call before anything that costs money: a delayed watch may hide the record that it was done already. */
    public static void confirmCurrent(KubernetesClient client, HasMetadata cached) {
        HasMetadata live = client.resource(cached).get();
        if (live == null
                || !live.getMetadata()
                        .getResourceVersion()
                        .equals(cached.getMetadata().getResourceVersion())) {
            throw new Later(AFTER_CONFLICT);
        }
    }

    /** The spec, which can be large, is not sent. */
    public static <T, R extends Resource<?, T>> R writeStatus(Context<R> context, R blank, T status) {
        ObjectMeta read = context.getPrimaryResource().getMetadata();
        blank.setMetadata(new ObjectMetaBuilder()
                .withNamespace(read.getNamespace())
                .withName(read.getName())
                .withUid(read.getUid())
                .withResourceVersion(read.getResourceVersion())
                .build());
        blank.setStatus(status);
        try {
            return context.resourceOperations().updatePrimaryStatus(blank);
        } catch (KubernetesClientException e) {
            throw e.getCode() == HttpURLConnection.HTTP_CONFLICT || e.getCode() == HttpURLConnection.HTTP_NOT_FOUND
                    ? new Later(AFTER_CONFLICT)
                    : e;
        }
    }

    /** Names are deterministic, so a child that exists is the one that an interrupted reconcile created. */
    public static <R extends HasMetadata> R createOrFind(KubernetesClient client, R child, HasMetadata owner) {
        try {
            return client.resource(child).create();
        } catch (KubernetesClientException e) {
            R existing = e.getCode() == HttpURLConnection.HTTP_CONFLICT
                    ? client.resource(child).get()
                    : null;
            if (existing == null || !existing.hasOwnerReferenceFor(owner)) {
                throw e;
            }
            return existing;
        }
    }

    /** Whether the server understood the request and said no, so that it certainly had no effect. */
    public static boolean refused(KubernetesClientException e) {
        return invalid(e)
                || e.getCode() == HttpURLConnection.HTTP_FORBIDDEN
                || e.getCode() == HttpURLConnection.HTTP_CONFLICT
                || explain(e).contains("webhook");
    }

    /** Whether it would say no to the same request for ever. */
    public static boolean invalid(KubernetesClientException e) {
        return Set.of(400, 413, 422).contains(e.getCode());
    }

    public static boolean namespaceTerminating(KubernetesClientException e) {
        return e.getStatus() != null
                && e.getStatus().getDetails() != null
                && e.getStatus().getDetails().getCauses().stream()
                        .anyMatch(cause -> "NamespaceTerminating".equals(cause.getReason()));
    }

    public static String explain(KubernetesClientException e) {
        return Text.excerpt(
                String.valueOf(
                        e.getStatus() == null ? e.getMessage() : e.getStatus().getMessage()),
                600);
    }

    /** Without blockOwnerDeletion, which would need the right to update the owner's finalizers. */
    public static OwnerReference reference(HasMetadata owner) {
        return new OwnerReferenceBuilder()
                .withApiVersion(owner.getApiVersion())
                .withKind(owner.getKind())
                .withName(owner.getMetadata().getName())
                .withUid(owner.getMetadata().getUid())
                .withController(true)
                .build();
    }

    public static Optional<OwnerReference> owner(HasMetadata child) {
        return child.getMetadata().getOwnerReferences().stream()
                .filter(owner -> owner.getApiVersion().startsWith(Names.PREFIX))
                .findFirst();
    }

    public static Instant createdAt(HasMetadata resource) {
        return Instant.parse(resource.getMetadata().getCreationTimestamp());
    }

    /** An index key: a child's owner's uid. */
    public static List<String> ownerUid(HasMetadata child) {
        return owner(child).map(OwnerReference::getUid).stream().toList();
    }
}
