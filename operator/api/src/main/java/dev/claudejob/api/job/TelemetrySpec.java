package dev.claudejob.api.job;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.Map;
import org.jspecify.annotations.Nullable;

public record TelemetrySpec(
        @JsonPropertyDescription("The base URL of an OTLP/HTTP receiver, without /v1/logs.")
        @Required
        @Size(max = 2048)
        @ValidationRule(
                value = "self.matches(r'^https?://[^\\s/@]+(/\\S*)?$') && !self.endsWith('/v1/logs')",
                message =
                        "must be a base URL such as http://collector.monitoring:4318; credentials go in OTEL_EXPORTER_OTLP_HEADERS")
        String endpoint,

        @JsonPropertyDescription("More resource attributes, such as team: platform.") @Size(max = 32) @Nullable
        Map<String, String> attributes) {}
