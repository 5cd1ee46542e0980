package dev.claudejob.cli.plan;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.google.common.base.Throwables;
import dev.claudejob.cli.UserError;
import io.fabric8.kubernetes.api.model.KubernetesResource;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Reads the documents of manifest files. */
final class Manifests {
    /** @param body the whole document, unchecked */
    record Manifest(String file, JsonNode body) {
        String kind() {
            return body.path("kind").asText();
        }

        String name() {
            return body.path("metadata").path("name").asText();
        }
    }

    /** Holds any document as it was written, which a typed resource would not. */
    @JsonDeserialize
    record Document(@JsonValue JsonNode body) implements KubernetesResource {
        @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
        Document {}
    }

    private static final KubernetesSerialization LOADER = new KubernetesSerialization();

    private Manifests() {}

    /** Takes a file, a folder of them, or - for standard input. */
    static List<Manifest> read(Path source) {
        try {
            if (source.toString().equals("-")) {
                return load("standard input", System.in);
            }
            if (!Files.isDirectory(source)) {
                return load(source.toString(), Files.newInputStream(source));
            }
            try (Stream<Path> files = Files.list(source)) {
                return files.filter(file -> file.toString().matches(".*\\.(ya?ml|json)"))
                        .sorted()
                        .flatMap(file -> read(file).stream())
                        .toList();
            }
        } catch (IOException e) {
            throw new UserError(
                    "-f: %s cannot be read (%s)".formatted(source, e.getClass().getSimpleName()));
        }
    }

    private static List<Manifest> load(String file, InputStream bytes) {
        Object loaded;
        try {
            loaded = LOADER.unmarshal(bytes, Document.class);
        } catch (RuntimeException e) {
            throw new UserError("%s is not valid YAML or JSON: %s"
                    .formatted(file, Throwables.getRootCause(e).getMessage()));
        }
        Stream<?> documents = loaded instanceof List<?> several ? several.stream() : Stream.ofNullable(loaded);
        return documents
                .map(document -> ((Document) document).body)
                .flatMap(body -> body.path("kind").asText().endsWith("List")
                        ? body.path("items").valueStream()
                        : Stream.of(body))
                .map(body -> new Manifest(file, body))
                .toList();
    }
}
