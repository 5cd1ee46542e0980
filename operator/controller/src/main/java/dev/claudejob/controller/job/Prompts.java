package dev.claudejob.controller.job;

import static java.util.Objects.requireNonNull;

import dev.claudejob.api.ClaudeJob;
import dev.claudejob.api.InvalidSpecException;
import dev.claudejob.api.JobSpec;
import dev.claudejob.core.Text;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.KubernetesClient;

/** Reads a job's prompt. ConfigMaps are fetched by name: a watch would cache all of the cluster's. */
final class Prompts {
    private static final String FIELD = "spec.promptFrom.configMapKeyRef";

    private Prompts() {}

    static String read(KubernetesClient client, ClaudeJob job) {
        JobSpec spec = job.getSpec();
        if (spec.promptFrom() == null) {
            return requireNonNull(spec.prompt());
        }
        JobSpec.ConfigMapKey source = spec.promptFrom().configMapKeyRef();
        ConfigMap map = client.configMaps()
                .inNamespace(job.getMetadata().getNamespace())
                .withName(source.name())
                .get();
        if (map == null) {
            throw new InvalidSpecException(
                    FIELD + ".name", "there is no ConfigMap %s in this namespace; create it".formatted(source.name()));
        }
        String prompt = map.getData().getOrDefault(source.key(), "");
        if (prompt.isBlank()) {
            throw new InvalidSpecException(
                    FIELD + ".key",
                    "ConfigMap %s has no text under %s; put the prompt there, in UTF-8"
                            .formatted(source.name(), Text.excerpt(source.key(), 80)));
        }
        if (Text.byteLength(prompt) > JobSpec.MAX_PROMPT_BYTES) {
            throw new InvalidSpecException(
                    FIELD,
                    "the prompt is over 200,000 bytes; put long material in a volume and name the file in the prompt");
        }
        return prompt;
    }
}
