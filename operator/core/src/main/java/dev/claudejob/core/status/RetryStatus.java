package dev.claudejob.core.status;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record RetryStatus(
        @JsonPropertyDescription(
                "Retries of the main agent and its subagents. On a cloud provider it is a lower bound, as the CLI resends some requests silently.")
        long count,

        @JsonPropertyDescription("Time spent waiting out faults. A sleep that is under way is added when it ends.")
        long waitedSeconds,

        @JsonPropertyDescription("The part of waitedSeconds spent on usage limits.")
        long usageLimitWaitedSeconds,

        @JsonPropertyDescription("The count, split by cause.") @Nullable
        Map<Reason, Long> byCause,

        @JsonPropertyDescription("The cause of the latest wait.") @Nullable
        Reason cause,

        @JsonPropertyDescription("The HTTP status behind the latest wait, if there was a response.") @Nullable
        Long httpStatus,

        @JsonPropertyDescription("How many tries in a row had failed at the latest wait.") @Nullable
        Long attempt,

        @JsonPropertyDescription("When the next try is due. Present only during a wait.")
        @JsonFormat(shape = JsonFormat.Shape.STRING)
        @Nullable
        Instant nextAttemptTime) {
    public static final RetryStatus NONE = new RetryStatus(0, 0, 0, null, null, null, null, null);

    RetryStatus withoutNextAttempt() {
        return new RetryStatus(
                count, waitedSeconds, usageLimitWaitedSeconds, byCause, cause, httpStatus, attempt, null);
    }
}
