package dev.claudejob.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.Map;

/** Skips, while parsing, the bulky parts of objects that nothing here reads, so that caches do not hold them. */
public final class LeanJson {
    @JsonIgnoreProperties(value = "managedFields", allowGetters = true)
    interface LeanMetadata {
        @JsonIgnoreProperties(value = "kubectl.kubernetes.io/last-applied-configuration", allowGetters = true)
        void setAnnotations(Map<String, String> annotations);
    }

    @JsonIgnoreProperties(
            value = {"containers", "initContainers", "volumes", "securityContext", "tolerations", "affinity"},
            allowGetters = true)
    interface LeanPodSpec {}

    private LeanJson() {}

    public static KubernetesSerialization serialization() {
        return new KubernetesSerialization(
                new ObjectMapper()
                        .addMixIn(ObjectMeta.class, LeanMetadata.class)
                        .addMixIn(PodSpec.class, LeanPodSpec.class),
                false);
    }
}
