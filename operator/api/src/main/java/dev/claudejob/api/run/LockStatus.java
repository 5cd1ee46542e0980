package dev.claudejob.api.run;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

public record LockStatus(
        @JsonPropertyDescription("The lock's name.") String name,

        @JsonPropertyDescription("When the run joined the queue.") @JsonFormat(shape = JsonFormat.Shape.STRING)
        Instant queuedTime,

        @JsonPropertyDescription("The run that held the lock when this one last waited for it.") @Nullable
        String holder) {}
