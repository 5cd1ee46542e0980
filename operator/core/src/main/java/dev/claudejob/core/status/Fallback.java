package dev.claudejob.core.status;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.time.Instant;

public record Fallback(
        @JsonPropertyDescription("Why the run would have failed on its first credentials.")
        Reason cause,

        @JsonPropertyDescription("When the fallback took over.") @JsonFormat(shape = JsonFormat.Shape.STRING)
        Instant time) {}
