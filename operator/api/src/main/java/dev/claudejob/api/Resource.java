package dev.claudejob.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A custom resource that always deserializes. The API server admits values that Java's types cannot hold, and one
 * exception in an informer would stop the operator for every job.
 */
public abstract class Resource<S, T> extends CustomResource<S, T> implements Namespaced {
    private static final KubernetesSerialization SERIALIZATION = new KubernetesSerialization();

    private static final String OVER = " over:";

    private final Class<S> specType;
    private final Class<T> statusType;
    private @Nullable String unreadableSpec;
    private boolean unreadableStatus;

    protected Resource(Class<S> specType, Class<T> statusType) {
        this.specType = specType;
        this.statusType = statusType;
    }

    public String name() {
        return getMetadata().getName();
    }

    public String namespace() {
        return getMetadata().getNamespace();
    }

    public long generation() {
        return getMetadata().getGeneration();
    }

    public @Nullable String annotation(String name) {
        return getMetadata().getAnnotations().get(name);
    }

    /** The value of the run-requested annotation, if it has not been answered. */
    public Optional<String> requestAfter(@Nullable String answered) {
        return Optional.ofNullable(annotation(Names.RUN_REQUESTED))
                .filter(request -> !request.isEmpty()
                        && !request.equals(answered)
                        && !String.valueOf(answered).endsWith(OVER + request));
    }

    /** A new value for that annotation. It names the one that it replaces, which a GitOps tool may put back without meaning a run. */
    public String newRequest(Instant now) {
        String replaced =
                requireNonNullElse(annotation(Names.RUN_REQUESTED), "").replaceFirst("^.*?" + OVER, "");
        return now + OVER + replaced;
    }

    public S readableSpec() {
        if (unreadableSpec != null) {
            throw new InvalidSpecException(unreadableSpec, "is out of range; use a smaller value");
        }
        return getSpec();
    }

    /** Status is the record of what has run, so without it nothing may be started. */
    public boolean statusIsUnreadable() {
        return unreadableStatus;
    }

    @JsonSetter("spec")
    void readSpec(JsonNode json) {
        try {
            setSpec(SERIALIZATION.convertValue(json, specType));
        } catch (IllegalArgumentException e) {
            unreadableSpec = "spec" + (e.getCause() instanceof JsonMappingException mapping ? path(mapping) : "");
        }
    }

    @JsonSetter("status")
    void readStatus(JsonNode json) {
        try {
            setStatus(SERIALIZATION.convertValue(json, statusType));
        } catch (IllegalArgumentException e) {
            unreadableStatus = true;
        }
    }

    private static String path(JsonMappingException e) {
        return e.getPath().stream()
                .map(step -> step.getFieldName() == null ? "[" + step.getIndex() + "]" : "." + step.getFieldName())
                .collect(Collectors.joining());
    }
}
