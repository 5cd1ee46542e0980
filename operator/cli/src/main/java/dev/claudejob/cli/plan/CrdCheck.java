package dev.claudejob.cli.plan;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.claudejob.api.Names;
import dev.claudejob.core.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Checks a manifest against its CRD, so that the rules are written once and give the same words with no cluster. */
final class CrdCheck {
    private static final Pattern OBJECT_NAME =
            Pattern.compile("[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*");
    private static final ObjectReader AS_CEL_VALUE =
            Json.MAPPER.readerFor(Object.class).with(DeserializationFeature.USE_LONG_FOR_INTS);

    private final CelRules rules = new CelRules();
    private final Map<String, JsonNode> schemas = new HashMap<>();

    /** Each problem names its field. */
    List<String> problems(Manifests.Manifest manifest) {
        String apiVersion = Names.GROUP + "/" + Names.VERSION;
        if (!manifest.body().path("apiVersion").asText().equals(apiVersion)) {
            return List.of("apiVersion: must be " + apiVersion);
        }
        if (!OBJECT_NAME.matcher(manifest.name()).matches()) {
            return List.of("metadata.name: must be lower-case letters, digits, '-' and '.', such as nightly-review");
        }
        ObjectNode body = manifest.body().deepCopy();
        body.remove("status");
        List<String> problems = new ArrayList<>();
        check("", schemas.computeIfAbsent(manifest.kind(), CrdCheck::schemaOf), body, problems);
        return problems;
    }

    private void check(String path, JsonNode schema, JsonNode value, List<String> problems) {
        Optional<String> misfit = wrongType(schema, value).or(() -> outOfBounds(schema, value));
        if (misfit.isPresent()) {
            problems.add(path + ": " + misfit.get());
            return;
        }
        int before = problems.size();
        if (value instanceof ObjectNode object && (schema.has("properties") || schema.has("additionalProperties"))) {
            checkFields(path, schema, object, problems);
        } else if (value.isArray() && schema.has("items")) {
            checkItems(path, schema, value, problems);
        }
        // Rules assume values of the right shape.
        if (problems.size() == before && schema.has("x-kubernetes-validations")) {
            checkRules(path, schema, value, problems);
        }
    }

    private void checkFields(String path, JsonNode schema, ObjectNode object, List<String> problems) {
        object.removeNulls();
        schema.path("required")
                .valueStream()
                .map(JsonNode::asText)
                .filter(name -> !object.has(name))
                .forEach(name -> problems.add(child(path, name) + ": is required"));
        object.forEachEntry((name, value) -> {
            JsonNode field = schema.has("properties")
                    ? schema.path("properties").path(name)
                    : schema.path("additionalProperties");
            if (!field.isMissingNode()) {
                check(child(path, name), field, value, problems);
            } else if (!path.isEmpty()
                    || !Set.of("apiVersion", "kind", "metadata").contains(name)) {
                problems.add("%s: is not a field; use one of %s"
                        .formatted(
                                child(path, name),
                                schema.path("properties")
                                        .propertyStream()
                                        .map(Map.Entry::getKey)
                                        .collect(Collectors.joining(", "))));
            }
        });
    }

    private void checkItems(String path, JsonNode schema, JsonNode items, List<String> problems) {
        String key = schema.path("x-kubernetes-list-map-keys").path(0).asText("");
        Set<JsonNode> seen = new HashSet<>();
        for (int i = 0; i < items.size(); i++) {
            check(path + "[" + i + "]", schema.get("items"), items.get(i), problems);
            if (!key.isEmpty() && !seen.add(items.get(i).path(key))) {
                problems.add("%s[%d].%s: %s is used twice; make each unique"
                        .formatted(path, i, key, items.get(i).path(key)));
            }
        }
    }

    private void checkRules(String path, JsonNode schema, JsonNode value, List<String> problems) {
        Object self;
        try {
            self = AS_CEL_VALUE.readValue(value);
        } catch (IOException e) {
            problems.add(path + ": holds a number that is out of range; use a smaller value");
            return;
        }
        schema.path("x-kubernetes-validations")
                .valueStream()
                .filter(rule -> !rules.holds(rule.path("rule").asText(), self))
                .forEach(rule -> problems.add(
                        (path.isEmpty() ? "" : path + rule.path("fieldPath").asText("") + ": ")
                                + rule.path("message").asText()));
    }

    private static Optional<String> wrongType(JsonNode schema, JsonNode value) {
        boolean fits = switch (schema.path("type").asText()) {
            case "string" -> value.isTextual();
            case "integer" -> value.canConvertToExactIntegral();
            case "number" -> value.isNumber();
            case "boolean" -> value.isBoolean();
            case "array" -> value.isArray();
            case "object" -> value.isObject();
            default ->
                !schema.path("x-kubernetes-int-or-string").asBoolean() || value.isTextual() || value.isIntegralNumber();
        };
        String fix = schema.path("type").asText().equals("string") && value.isValueNode() ? "; put it in quotes" : "";
        return fits
                ? Optional.empty()
                : Optional.of(
                        "must be of type %s%s".formatted(schema.path("type").asText("integer or string"), fix));
    }

    private static Optional<String> outOfBounds(JsonNode schema, JsonNode value) {
        if (schema.has("enum") && schema.get("enum").valueStream().noneMatch(value::equals)) {
            return Optional.of("must be one of " + schema.get("enum"));
        }
        if (schema.has("pattern")
                && !Pattern.compile(schema.get("pattern").asText())
                        .matcher(value.asText())
                        .find()) {
            return Optional.of("must match " + schema.get("pattern").asText());
        }
        return switch (value.getNodeType()) {
            case STRING ->
                outside(
                        schema,
                        "minLength",
                        "maxLength",
                        value.asText().codePoints().count(),
                        " characters");
            case ARRAY -> outside(schema, "minItems", "maxItems", value.size(), " items");
            case OBJECT -> outside(schema, "minProperties", "maxProperties", value.size(), " entries");
            case NUMBER ->
                schema.path("exclusiveMinimum").asBoolean()
                                && value.asDouble() <= schema.path("minimum").asDouble()
                        ? Optional.of(
                                "must be more than " + schema.path("minimum").asLong())
                        : outside(schema, "minimum", "maximum", value.asDouble(), "");
            default -> Optional.empty();
        };
    }

    private static Optional<String> outside(JsonNode schema, String least, String most, Number amount, String unit) {
        if (schema.has(least) && amount.doubleValue() < schema.get(least).asDouble()) {
            return Optional.of("must be at least " + schema.get(least).asLong() + unit);
        }
        return schema.has(most) && amount.doubleValue() > schema.get(most).asDouble()
                ? Optional.of("must be at most " + schema.get(most).asLong() + unit)
                : Optional.empty();
    }

    private static String child(String path, String name) {
        return path.isEmpty() ? name : path + "." + name;
    }

    private static JsonNode schemaOf(String kind) {
        try (InputStream crd = requireNonNull(CrdCheck.class.getResourceAsStream(
                "/" + kind.toLowerCase(Locale.ROOT) + "s." + Names.GROUP + ".json"))) {
            return Json.MAPPER.readTree(crd).at("/spec/versions/0/schema/openAPIV3Schema");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
