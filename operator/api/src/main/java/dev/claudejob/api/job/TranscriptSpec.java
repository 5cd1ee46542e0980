package dev.claudejob.api.job;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

public record TranscriptSpec(
        @JsonPropertyDescription("Copies the stream to the pod's log.") @Nullable
        Boolean log,

        @JsonPropertyDescription("A PersistentVolumeClaim that gets the stream, as RUN.jsonl.")
        @Size(min = 1, max = 253)
        @Nullable
        String claimName) {
    static final TranscriptSpec NONE = new TranscriptSpec(null, null);

    public boolean logged() {
        return requireNonNullElse(log, false);
    }
}
