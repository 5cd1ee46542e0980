package dev.claudejob.api.job;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.claudejob.api.Rules;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import org.jspecify.annotations.Nullable;

public record LockSpec(
        @JsonPropertyDescription("Runs in this namespace that name the same lock take turns, first come first served.")
        @Required
        @Size(max = 63)
        @ValidationRule(
                value = "self.matches('^[A-Za-z0-9]([-_.A-Za-z0-9]*[A-Za-z0-9])?$')",
                message = "must be letters, digits, '-', '_' and '.', such as shared-volume")
        String name,

        @JsonPropertyDescription("How long to queue before the run is skipped. Default: while its slack lasts.")
        @SchemaFrom(type = IntOrString.class)
        @ValidationRule(value = Rules.DURATION, message = Rules.DURATION_FIX)
        @Nullable
        String maxWait) {}
