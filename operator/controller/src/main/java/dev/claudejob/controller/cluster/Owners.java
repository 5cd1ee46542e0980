package dev.claudejob.controller.cluster;

import dev.claudejob.api.Names;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import java.util.List;
import java.util.Optional;

/** References from runs and pods to their owners. */
public final class Owners {
    private Owners() {}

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

    /** An index key: a child's owner's uid. */
    public static List<String> ownerUid(HasMetadata child) {
        return owner(child).map(OwnerReference::getUid).stream().toList();
    }
}
