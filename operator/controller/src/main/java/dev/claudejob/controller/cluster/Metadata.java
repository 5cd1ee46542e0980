package dev.claudejob.controller.cluster;

import dev.claudejob.api.Names;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Owners and ages, as resources' metadata gives them. */
public final class Metadata {
    private Metadata() {}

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
