package dev.claudejob.api.run;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record UpstreamStatus(
        @JsonPropertyDescription("The job.") String job,

        @JsonPropertyDescription("The notification targets that had been told of its failure.") @Nullable
        List<String> informed) {}
