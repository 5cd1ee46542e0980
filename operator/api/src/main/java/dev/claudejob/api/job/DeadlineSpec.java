package dev.claudejob.api.job;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.claudejob.api.Rules;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import org.jspecify.annotations.Nullable;

@ValidationRule(
        value = "[has(self.at), has(self.after), has(self.before)].filter(set, set).size() <= 1",
        message = "set only one of at, after and before")
@ValidationRule(
        value = "!has(self.allowLate) || has(self.at) || has(self.after) || has(self.before)",
        message = "allowLate needs at, after or before, because by default a run ends by the next slot")
public record DeadlineSpec(
        @JsonPropertyDescription(
                "The next HH:MM in timeZone after the slot or, for a one-off job, an RFC 3339 instant.")
        @Size(max = 40)
        @ValidationRule(
                value =
                        "self.matches('^(([01]?[0-9]|2[0-3]):[0-5][0-9]|[0-9]{4}-[0-9-]{5}T[0-9:.]+(Z|[+-][0-9:]{5}))$')",
                message = "must be HH:MM such as '08:00', or an RFC 3339 instant such as 2030-01-31T08:00:00Z")
        @Nullable
        String at,

        @JsonPropertyDescription(
                "A duration from the slot or, for a one-off job, from when its content was first seen.")
        @SchemaFrom(type = IntOrString.class)
        @ValidationRule(value = Rules.DURATION, message = Rules.DURATION_FIX)
        @Nullable
        String after,

        @JsonPropertyDescription(
                "A ClaudeJob in this namespace. The deadline is its first slot after this job's, whether or not it is suspended.")
        @Size(min = 1, max = 52)
        @Nullable
        String before,

        @JsonPropertyDescription(
                "The longest that the work takes with no outage. The rest of the time until the deadline is slack. Default: a third of the time from slot to deadline.")
        @SchemaFrom(type = IntOrString.class)
        @ValidationRule(value = Rules.DURATION, message = Rules.DURATION_FIX)
        @Nullable
        String expectedDuration,

        @JsonPropertyDescription(
                "Moves the enforced deadline by this much. A run that ends in that time has late: true.")
        @SchemaFrom(type = IntOrString.class)
        @ValidationRule(value = Rules.DURATION, message = Rules.DURATION_FIX)
        @Nullable
        String allowLate) {
    static final DeadlineSpec NONE = new DeadlineSpec(null, null, null, null, null);
}
