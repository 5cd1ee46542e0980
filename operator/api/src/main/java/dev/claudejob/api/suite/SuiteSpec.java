package dev.claudejob.api.suite;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.claudejob.api.Rules;
import dev.claudejob.api.job.DeadlineSpec;
import dev.claudejob.api.job.JobSpec;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("The cases, the versions and models to run them on, and by when.")
@ValidationRule(
        value = "has(self.template.version) || (has(self.matrix) && has(self.matrix.versions))",
        fieldPath = ".matrix",
        message = "name the CLI versions in matrix.versions, or one in template.version")
@ValidationRule(
        value =
                "!has(self.maxCostUSD) || (has(self.template.limits) && has(self.template.limits.maxCostUSD) && self.template.limits.maxCostUSD <= self.maxCostUSD)",
        fieldPath = ".maxCostUSD",
        message = "needs template.limits.maxCostUSD, and no less than it, to reserve for each run in flight")
@ValidationRule(value = JobSpec.AT_FITS_SCHEDULE, fieldPath = ".deadline.at", message = JobSpec.AT_FITS_SCHEDULE_FIX)
public record SuiteSpec(
        @JsonPropertyDescription(
                "What all runs share: a ClaudeJob's fields for the work, without its prompt, timing, lock, needs and notify.")
        @Required
        @SchemaFrom(type = JobSpec.class)
        @ValidationRule(
                value = "!has(self.fallbackModel)",
                fieldPath = ".fallbackModel",
                message = "would score one model as another; list both in matrix.models")
        @ValidationRule(
                value = "!has(self.workspace) || !has(self.workspace.claimName)",
                fieldPath = ".workspace.claimName",
                message =
                        "would let runs see each other's files; use workspace.git, or a read-only volume in pod.volumes")
        ObjectNode template,

        @JsonPropertyDescription("The cases, up to 1,000.")
        @Required
        @Size(min = 1, max = 1000)
        // Counting bytes would cost more than the API server allows a rule, so the operator does that.
        @ValidationRule(
                value =
                        "self.map(c, 24 + size(c.name) + (has(c.prompt) ? size(c.prompt) : 0) + (has(c.check) ? size(c.check) : 0)).sum() <= "
                                + SuiteSpec.MAX_BYTES,
                message = SuiteSpec.TOO_LARGE)
        List<CaseSpec> cases,

        @JsonPropertyDescription("Every case runs on every pair of a version and a model. Such a pair is a cell.")
        @Nullable
        Matrix matrix,

        @JsonPropertyDescription("How many times each case runs in each cell. Default: 1.") @Min(1) @Max(100) @Nullable
        Integer repeats,

        @JsonPropertyDescription("The most runs at once. Default: 10.") @Min(1) @Max(200) @Nullable
        Integer parallelism,

        @JsonPropertyDescription(
                "at or after gives the suite's end, and expectedDuration one case's work. By default the cases' work is taken to fill a third of the time.")
        @Required
        @ValidationRule(
                value = "(has(self.at) || has(self.after)) && !has(self.allowLate)",
                message =
                        "a suite needs at or after, such as {after: 8h, expectedDuration: 5m}, and has no before or allowLate")
        DeadlineSpec deadline,

        @JsonPropertyDescription(
                "The working time after which a case fails. Waits do not count. Default: three times expectedDuration, and at least 15m if that is not set either.")
        @SchemaFrom(type = IntOrString.class)
        @ValidationRule(value = Rules.DURATION, message = Rules.DURATION_FIX)
        @Nullable
        String caseTimeout,

        @JsonPropertyDescription(
                "As in a ClaudeJob. Each slot runs everything. Without a schedule, each run is made once.")
        @Nullable
        String schedule,

        @JsonPropertyDescription("As in a ClaudeJob.") @Nullable
        String timeZone,

        @JsonPropertyDescription("Starts no more runs. Those in flight go on.") @Nullable
        Boolean suspend,

        @JsonPropertyDescription("The most that one execution may spend, edits and retries included.")
        @Min(value = 0, inclusive = false)
        @Max(1_000_000)
        @Nullable
        Double maxCostUSD,

        @JsonPropertyDescription(
                "The pass rate, from 0 to 1, that every cell needs for the suite to succeed. Default: 0.")
        @Min(0)
        @Max(1)
        @Nullable
        Double minPassRate) {
    /** etcd holds 1.5 MiB for each object, and the status needs the rest. */
    static final int MAX_BYTES = 1_500_000;

    static final String TOO_LARGE =
            "the suite is over 1,500,000 bytes, which leaves no room for its scores; move prompts into ConfigMaps with promptFrom, or split the suite";

    @ValidationRule(
            value = "has(self.prompt) != has(self.promptFrom)",
            message = "set exactly one of prompt and promptFrom")
    public record CaseSpec(
            @JsonPropertyDescription(
                    "Unique in the suite, and given to the work as $CLAUDEJOB_CASE. Renaming a case runs nothing, unless its work mentions that variable or another case has the same work.")
            @Required
            @Size(min = 1, max = 128)
            String name,

            @JsonPropertyDescription("As in a ClaudeJob.") @Size(max = JobSpec.MAX_PROMPT_BYTES) @Nullable
            String prompt,

            @JsonPropertyDescription("As in a ClaudeJob.") JobSpec.@Nullable PromptSource promptFrom,

            @JsonPropertyDescription("As in a ClaudeJob. It replaces the template's.")
            @Size(min = 1, max = JobSpec.MAX_COMMAND_LENGTH)
            @Nullable
            String check,

            @JsonPropertyDescription("Added to the template's env; a variable of the same name is replaced.")
            @Size(max = 32)
            @Nullable
            List<EnvVar> env) {}

    public record Matrix(
            @JsonPropertyDescription("Exact CLI versions. Default: the template's.") @Size(min = 1, max = 16) @Nullable
            List<String> versions,

            @JsonPropertyDescription("Models. Default: the template's, or else the CLI's.")
            @Size(min = 1, max = 16)
            @Nullable
            List<String> models) {}

    SuiteSpec withoutCases() {
        return new SuiteSpec(
                template,
                List.of(),
                matrix,
                repeats,
                parallelism,
                deadline,
                caseTimeout,
                schedule,
                timeZone,
                suspend,
                maxCostUSD,
                minPassRate);
    }

    public boolean suspended() {
        return requireNonNullElse(suspend, false);
    }
}
