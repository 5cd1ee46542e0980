package dev.claudejob.api.run;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.claudejob.core.status.Phase;
import java.time.Instant;

public record Transition(
        @JsonPropertyDescription("When the operator saw the change.") @JsonFormat(shape = JsonFormat.Shape.STRING)
        Instant time,

        @JsonPropertyDescription("The phase from then on.") Phase phase) {}
