package dev.claudejob.core.supervise.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.claudejob.core.BadValueException;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The CLI knows only draft 7 of JSON Schema, and refuses any keyword outside it. This says the same in that draft. */
public final class OutputSchema {
    private static final Set<String> VALUES = words("""
            $ref $id $comment type enum const required title description default examples nullable multipleOf maximum
            exclusiveMaximum minimum exclusiveMinimum maxLength minLength pattern maxItems minItems uniqueItems
            maxProperties minProperties""");
    private static final Set<String> SCHEMAS = words(
            "items additionalItems contains additionalProperties propertyNames not if then else allOf anyOf oneOf");
    private static final Set<String> SCHEMAS_BY_NAME =
            words("properties patternProperties dependencies definitions $defs");

    /** With one of these beside it, what is "unevaluated" is not simply what is "additional". */
    private static final Set<String> APPLICATORS = words("$ref allOf anyOf oneOf if dependencies contains");

    private static final Set<String> UNSAYABLE =
            words("$dynamicRef $recursiveRef minContains maxContains unevaluatedProperties unevaluatedItems");

    private OutputSchema() {}

    public static ObjectNode forCli(ObjectNode original) {
        ObjectNode schema = original.deepCopy();
        translate(schema);
        return schema;
    }

    private static void translate(JsonNode node) {
        if (!(node instanceof ObjectNode schema)) {
            node.forEach(OutputSchema::translate);
            return;
        }
        if (schema.has("prefixItems")) {
            rename(schema, "items", "additionalItems");
            rename(schema, "prefixItems", "items");
        }
        Stream.of("dependentRequired", "dependentSchemas").forEach(keyword -> moveDependencies(schema, keyword));
        if (APPLICATORS.stream().noneMatch(schema::has)) {
            rename(schema, "unevaluatedProperties", "additionalProperties");
            rename(schema, "unevaluatedItems", schema.path("items").isArray() ? "additionalItems" : "items");
        }
        // Draft 4 has a flag beside the bound.
        Map.of("exclusiveMinimum", "minimum", "exclusiveMaximum", "maximum").forEach((flag, bound) -> {
            if (schema.path(flag).isBoolean() && schema.remove(flag).asBoolean()) {
                rename(schema, bound, flag);
            }
        });
        // No release checks a format, and 2.1.199 drops a schema that has one. The model should still know of it.
        if (schema.remove("format") instanceof TextNode format) {
            schema.put(
                    "description", (schema.path("description").asText() + " Format: " + format.asText() + ".").strip());
        }
        if (schema.has("$anchor") && !schema.has("$id")) {
            schema.put("$id", "#" + schema.path("$anchor").asText());
        }
        UNSAYABLE.stream().filter(schema::has).findFirst().ifPresent(keyword -> {
            throw new BadValueException(
                    keyword,
                    "cannot be said in draft 7 of JSON Schema, the only one that the CLI knows; remove it, or use additionalProperties, contains or $ref");
        });
        // What is left, such as $schema or x-order, constrains nothing.
        schema.properties()
                .removeIf(field ->
                        Stream.of(VALUES, SCHEMAS, SCHEMAS_BY_NAME).noneMatch(known -> known.contains(field.getKey())));
        SCHEMAS.forEach(keyword -> translate(schema.path(keyword)));
        SCHEMAS_BY_NAME.forEach(keyword -> schema.path(keyword).forEach(OutputSchema::translate));
    }

    /** A schema may have both kinds for one property, so the second goes into allOf. */
    private static void moveDependencies(ObjectNode schema, String keyword) {
        JsonNode dependencies = schema.remove(keyword);
        if (dependencies != null) {
            ObjectNode holder = schema.has("dependencies")
                    ? schema.withArrayProperty("allOf").addObject()
                    : schema;
            holder.set("dependencies", dependencies);
        }
    }

    private static void rename(ObjectNode schema, String from, String to) {
        JsonNode value = schema.remove(from);
        if (value != null) {
            schema.putIfAbsent(to, value);
        }
    }

    private static Set<String> words(String text) {
        return Set.of(text.split("\\s+"));
    }
}
