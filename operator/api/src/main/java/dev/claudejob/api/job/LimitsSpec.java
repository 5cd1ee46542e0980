package dev.claudejob.api.job;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.claudejob.api.Rules;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import org.jspecify.annotations.Nullable;

public record LimitsSpec(
        @JsonPropertyDescription(
                "The most to spend over all attempts, setup and check. No request is let out past it; those under way are still paid for.")
        @Min(value = 0, inclusive = false)
        @Max(1_000_000)
        @Nullable
        Double maxCostUSD,

        @JsonPropertyDescription("The most replies from the model to the main agent, over all attempts.")
        @Min(1)
        @Max(1_000_000)
        @Nullable
        Long maxTurns,

        @JsonPropertyDescription(
                "How long the CLI and the API may both be silent, outside a wait, before the CLI is stopped and resumed. A stalled request is cut after this or 3m, whichever is less. Default: 15m.")
        @SchemaFrom(type = IntOrString.class)
        @ValidationRule(value = Rules.DURATION, message = Rules.DURATION_FIX)
        @Nullable
        String idleTimeout) {
    static final LimitsSpec NONE = new LimitsSpec(null, null, null);
}
