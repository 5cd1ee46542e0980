package dev.claudejob.api.run;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.claudejob.core.Text;
import org.jspecify.annotations.Nullable;

public record PodTrouble(
        @JsonPropertyDescription("Kubernetes' own word for it, such as ErrImagePull; or Refused, if there is no pod.")
        String reason,

        @JsonPropertyDescription("What Kubernetes said.") String message) {
    private static final int MAX_BYTES = 600;

    public static PodTrouble of(@Nullable String reason, @Nullable String message) {
        return new PodTrouble(String.valueOf(reason), Text.excerpt(requireNonNullElse(message, ""), MAX_BYTES));
    }

    public String describe() {
        return message.isEmpty() ? reason : reason + ": " + message;
    }
}
