package dev.claudejob.api.suite;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import org.jspecify.annotations.Nullable;

public record SuiteOrigin(
        @JsonPropertyDescription("The execution's number.") @Required
        long execution,

        @JsonPropertyDescription("The case's name at that time.") @Required
        String caseName,

        @JsonPropertyDescription("A hash of the case's work.") @Required
        String caseKey,

        @JsonPropertyDescription("The repeat, from 0.") @Required
        int repeat,

        @JsonPropertyDescription("The working time after which the case fails.") @Required
        long timeoutSeconds,

        @JsonPropertyDescription("The commit that the execution has pinned.")
        @io.fabric8.generator.annotation.Pattern("^[0-9a-f]{40,64}$")
        @Nullable
        String commit) {}
