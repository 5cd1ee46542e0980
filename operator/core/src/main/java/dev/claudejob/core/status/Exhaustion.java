package dev.claudejob.core.status;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

public record Exhaustion(
        @JsonPropertyDescription("What the run was waiting out.")
        Reason cause,

        @JsonPropertyDescription("The limit that ended the wait.")
        Limit limit,

        @JsonPropertyDescription("How long the run had waited in all.")
        long waitedSeconds,

        @JsonPropertyDescription("When the usage limit resets, if the API said.")
        @JsonFormat(shape = JsonFormat.Shape.STRING)
        @Nullable
        Instant resetsAt) {
    public enum Limit {
        Slack,
        MaxOverloadWait,
        MaxUsageLimitWait,
        MaxAttempts,
        CaseTimeout
    }
}
