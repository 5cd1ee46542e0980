package dev.claudejob.controller.notify;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The chart's notification targets. */
public interface Webhooks {
    /** @return why it failed, if it did, in words that never hold the URL: it is a credential */
    CompletableFuture<Optional<String>> post(String target, String body);
}
