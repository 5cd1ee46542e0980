package dev.claudejob.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.StdConverter;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Skips, while parsing, the bulky parts of objects that nothing here reads, so that caches do not hold them. */
public final class LeanJson {
    static final String ABRIDGED = Names.PREFIX + "abridged";

    @JsonIgnoreProperties(value = "managedFields", allowGetters = true)
    interface LeanMetadata {
        @JsonIgnoreProperties(
                value = {"kubectl.kubernetes.io/last-applied-configuration", Names.PROMPT},
                allowGetters = true)
        void setAnnotations(Map<String, String> annotations);
    }

    @JsonIgnoreProperties(
            value = {"containers", "initContainers", "volumes", "securityContext", "tolerations", "affinity"},
            allowGetters = true)
    interface LeanPodSpec {}

    abstract static class AbridgedResource {
        @JsonDeserialize(converter = Abridger.class)
        abstract void readSpec(JsonNode json);
    }

    /** Puts a placeholder in the place of each prompt of a job's, a run's or a suite's spec, unless all are short. */
    static final class Abridger extends StdConverter<JsonNode, JsonNode> {
        private static final int SHORT = 2000;
        private static final List<String> FIELDS = List.of("prompt", "resolvedPrompt", "appendSystemPrompt");

        @Override
        public JsonNode convert(JsonNode spec) {
            List<JsonNode> holders = Stream.concat(
                            Stream.of(spec, spec.path("template")),
                            spec.path("cases").valueStream())
                    .toList();
            int length = holders.stream()
                    .flatMap(holder -> FIELDS.stream().map(holder::path))
                    .mapToInt(text -> text.asText().length())
                    .sum();
            if (length > SHORT) {
                holders.forEach(holder -> FIELDS.stream()
                        .filter(holder::has)
                        .forEach(field -> ((ObjectNode) holder).put(field, ABRIDGED)));
                ((ObjectNode) spec).put(ABRIDGED, true);
            }
            return spec;
        }
    }

    private LeanJson() {}

    public static KubernetesSerialization serialization() {
        return new KubernetesSerialization(mapper(), false);
    }

    /** For the operator's caches, whose size must not depend on the text of prompts. */
    public static KubernetesSerialization abridging() {
        return new KubernetesSerialization(mapper().addMixIn(Resource.class, AbridgedResource.class), false);
    }

    private static ObjectMapper mapper() {
        return new ObjectMapper()
                .addMixIn(ObjectMeta.class, LeanMetadata.class)
                .addMixIn(PodSpec.class, LeanPodSpec.class);
    }
}
