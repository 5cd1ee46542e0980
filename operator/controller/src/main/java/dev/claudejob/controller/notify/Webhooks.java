package dev.claudejob.controller.notify;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The chart's notification targets. */
public interface Webhooks {
    /**
     * @param status 0 if there was no response
     * @param error what went wrong, in words that never hold the URL: it is a credential
     * @param retryAfter zero unless the response asked for a pause
     */
    record Reply(int status, String error, Duration retryAfter) {
        static Reply none(String error) {
            return new Reply(0, error, Duration.ZERO);
        }

        boolean accepted() {
            return status / 100 == 2;
        }

        /** Whether it is this message that the target will never take. Any other refusal would meet the next one too. */
        boolean rejectsTheMessage() {
            return Set.of(400, 413, 422).contains(status);
        }
    }

    CompletableFuture<Reply> post(String target, String body);
}
