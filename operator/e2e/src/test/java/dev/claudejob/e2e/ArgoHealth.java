package dev.claudejob.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.stream.Collectors;

/** Runs the example's health check in a Lua interpreter, with no library in reach. */
final class ArgoHealth {
    private ArgoHealth() {}

    static List<String> of(List<? extends HasMetadata> resources) {
        var program = new StringBuilder("local check = assert(loadfile('examples/gitops/argocd/health.lua'))\n");
        for (HasMetadata resource : resources) {
            program.append(
                    "do local health = setfenv(check, {obj = %s})(); assert(type(health.message) == 'string'); print(health.status) end\n"
                            .formatted(literal(new KubernetesSerialization().convertValue(resource, JsonNode.class))));
        }
        Cluster.Output output = Cluster.attempt(program.toString(), "lua5.1", "-");
        assertThat(output.code()).as(output.text()).isZero();
        return output.text().lines().toList();
    }

    private static String literal(JsonNode value) {
        return switch (value.getNodeType()) {
            case OBJECT ->
                value.propertyStream()
                        .map(field -> "[ %s ] = %s".formatted(text(field.getKey()), literal(field.getValue())))
                        .collect(Collectors.joining(", ", "{", "}"));
            case ARRAY -> value.valueStream().map(ArgoHealth::literal).collect(Collectors.joining(", ", "{", "}"));
            case STRING -> text(value.asText());
            case NULL -> "nil";
            default -> value.asText();
        };
    }

    private static String text(String text) {
        return "[====[" + text + "]====]";
    }
}
