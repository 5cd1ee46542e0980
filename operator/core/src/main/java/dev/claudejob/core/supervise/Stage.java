package dev.claudejob.core.supervise;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.claudejob.core.status.Answer;
import dev.claudejob.core.status.Standing;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
@JsonSubTypes({
    @JsonSubTypes.Type(Stage.Preparing.class),
    @JsonSubTypes.Type(Stage.Checking.class),
    @JsonSubTypes.Type(Stage.Resting.class),
    @JsonSubTypes.Type(Stage.Live.class),
    @JsonSubTypes.Type(Stage.Ended.class)
})
sealed interface Stage {
    /** @param trouble why the chore last failed, while it is being retried */
    record Preparing(Chore chore, @Nullable String trouble, long failures) implements Stage {}

    /** @param newAttempt whether the next launch counts against {@code retry.maxAttempts} */
    record Resting(boolean newAttempt) implements Stage {}

    record Live(Launch launch) implements Stage {}

    record Checking(Answer answer, Instant since) implements Stage {}

    record Ended(Standing verdict, @Nullable Answer answer) implements Stage {}
}
