package dev.claudejob.api.job;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.claudejob.api.Rules;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import org.jspecify.annotations.Nullable;

public record RetrySpec(
        @JsonPropertyDescription(
                "The most time to spend, over the whole run, waiting out overloads, rate limits, and server and network errors.")
        @SchemaFrom(type = IntOrString.class)
        @ValidationRule(value = Rules.DURATION, message = Rules.DURATION_FIX)
        @Nullable
        String maxOverloadWait,

        @JsonPropertyDescription("The most time to spend, over the whole run, waiting for usage limits to reset.")
        @SchemaFrom(type = IntOrString.class)
        @ValidationRule(value = Rules.DURATION, message = Rules.DURATION_FIX)
        @Nullable
        String maxUsageLimitWait,

        @JsonPropertyDescription(
                "The most attempts, counting the first. A hang, a crash, a broken reply or a lost pod uses one; an outage uses slack instead. Default: 10.")
        @Min(1)
        @Max(1000)
        @Nullable
        Long maxAttempts) {
    static final RetrySpec NONE = new RetrySpec(null, null, null);
}
