package dev.claudejob.core.budget;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;

/** What the slack allows the CLI. The operator derives it for the pod, and the sidecar again at each launch. */
public record Budget(
        @JsonPropertyDescription(
                "How long the run could wait and still meet its deadline. Negative when it started late.")
        long slackSeconds,

        @JsonPropertyDescription("The value of CLAUDE_CODE_RETRY_WATCHDOG_MAX_WAIT_MS.")
        long maxWaitMs,

        @JsonPropertyDescription("The value of CLAUDE_CODE_RETRY_WATCHDOG_MAX_USAGE_LIMIT_WAIT_MS.")
        long maxUsageLimitWaitMs,

        @JsonPropertyDescription("The value of CLAUDE_CODE_MAX_RETRIES.")
        long maxRetries,

        @JsonPropertyDescription("The pod's activeDeadlineSeconds.")
        long activeDeadlineSeconds) {
    public static final String WATCHDOG = "CLAUDE_CODE_RETRY_WATCHDOG";
    public static final String MAX_WAIT = "CLAUDE_CODE_RETRY_WATCHDOG_MAX_WAIT_MS";
    public static final String MAX_USAGE_LIMIT_WAIT = "CLAUDE_CODE_RETRY_WATCHDOG_MAX_USAGE_LIMIT_WAIT_MS";
    public static final String MAX_RETRIES = "CLAUDE_CODE_MAX_RETRIES";

    public static Budget derive(Window window, Duration worked, Instant now) {
        Duration slack = window.slack(worked, now);
        // To the CLI, 0 means "no limit".
        long capMs = Math.max(1, slack.toMillis());
        long secondsLeft = Math.max(1, Duration.between(now, window.deadline()).toSeconds());
        return new Budget(slack.toSeconds(), capMs, capMs, Backoff.retriesWithin(slack), secondsLeft);
    }

    public Map<String, String> variables() {
        return variables(true, maxWaitMs, maxUsageLimitWaitMs, maxRetries);
    }

    public static Map<String, String> variables(
            boolean watchdog, long maxWaitMs, long maxUsageLimitWaitMs, long maxRetries) {
        return new TreeMap<>(Map.of(
                WATCHDOG, watchdog ? "1" : "0",
                MAX_WAIT, Long.toString(maxWaitMs),
                MAX_USAGE_LIMIT_WAIT, Long.toString(maxUsageLimitWaitMs),
                MAX_RETRIES, Long.toString(maxRetries)));
    }
}
