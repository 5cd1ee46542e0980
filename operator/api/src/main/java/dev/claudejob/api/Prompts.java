package dev.claudejob.api;

import static java.util.Objects.requireNonNullElse;

import dev.claudejob.api.job.JobSpec;
import dev.claudejob.core.Text;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads prompts from ConfigMaps. It keeps the last few, since a suite's cases share them but may name a thousand. */
public final class Prompts {
    /** How soon an edit inside a ConfigMap is noticed. It wakes nobody, as the operator watches none. */
    public static final Duration RECHECK = Duration.ofSeconds(30);

    private static final int MAPS_KEPT = 8;

    private final Function<String, @Nullable ConfigMap> source;
    private final Map<String, ConfigMap> fetched = new HashMap<>();
    private final Map<String, String> versions = new HashMap<>();

    /** @param source gives a ConfigMap of the namespace by name, or null */
    public Prompts(Function<String, @Nullable ConfigMap> source) {
        this.source = source;
    }

    /** @param parent the path of the object that has the two fields */
    public String read(String parent, @Nullable String inline, JobSpec.@Nullable PromptSource from) {
        if (from == null) {
            return Fields.prompt(parent + ".prompt", requireNonNullElse(inline, ""));
        }
        String field = parent + ".promptFrom.configMapKeyRef";
        JobSpec.ConfigMapKey key = from.configMapKeyRef();
        ConfigMap map = fetched.containsKey(key.name()) ? fetched.get(key.name()) : source.apply(key.name());
        if (map == null) {
            throw new InvalidSpecException(
                    field + ".name", "there is no ConfigMap %s in this namespace; create it".formatted(key.name()));
        }
        if (fetched.size() == MAPS_KEPT && !fetched.containsKey(key.name())) {
            fetched.clear();
        }
        fetched.put(key.name(), map);
        versions.put(key.name(), versionOf(map));
        String prompt = map.getData().getOrDefault(key.key(), "");
        if (prompt.isBlank()) {
            throw new InvalidSpecException(
                    field + ".key",
                    "ConfigMap %s has no text under %s; put the prompt there, in UTF-8"
                            .formatted(key.name(), Text.excerpt(key.key(), 80)));
        }
        return Fields.prompt(field, prompt);
    }

    /** Of each ConfigMap that has been read, by name. */
    public Map<String, String> versions() {
        return Map.copyOf(versions);
    }

    public boolean stillAt(Map<String, String> earlierVersions) {
        return earlierVersions.entrySet().stream()
                .allMatch(earlier -> earlier.getValue().equals(versionOf(source.apply(earlier.getKey()))));
    }

    private static String versionOf(@Nullable ConfigMap map) {
        return Optional.ofNullable(map)
                .map(ConfigMap::getMetadata)
                .map(ObjectMeta::getResourceVersion)
                .orElse("");
    }
}
