package dev.claudejob.core.stream;

import dev.claudejob.core.status.Cost;
import java.time.Duration;
import java.util.List;

/** What one line of the CLI's stream-json means for supervision. Text is masked and numbers are bounded. */
public sealed interface StreamEvent {
    /**
     * The CLI begins a turn. It can do so again after a result.
     *
     * @param mcpServers those that have connected or may yet
     */
    record Init(String version, String model, List<String> mcpServers) implements StreamEvent {}

    /** @param refused whether the first model had refused the request */
    record ModelSwitch(String model, boolean refused) implements StreamEvent {}

    /** The disk had no room for the conversation. */
    record WritesLost() implements StreamEvent {}

    /**
     * One finished block of a reply from the model.
     *
     * @param delegations those of its tool calls that start a subagent
     */
    record Reply(String messageId, String model, int toolCalls, int delegations, boolean fromSubagent)
            implements StreamEvent {}

    record ToolResult(boolean fromSubagent) implements StreamEvent {}

    /**
     * The CLI sleeps before trying again, or repeats that it is sleeping.
     *
     * @param agent a subagent's id, or empty on a line of the top level
     */
    record Retry(ApiError error, long attempt, Duration delay, String agent) implements StreamEvent {
        public boolean fromSubagent() {
            return !agent.isEmpty();
        }
    }

    record SubagentStarted(String id, String type) implements StreamEvent {}

    /** A subagent or a background command is over, however it went. */
    record TaskEnded(String id) implements StreamEvent {}

    /** The subscription's limit, sent just before the retry or the failure that it explains. */
    record Quota(ApiError.Rejection rejection) implements StreamEvent {}

    /** The main agent's request has failed for good; a result follows. */
    record GaveUp(ApiError error) implements StreamEvent {}

    record Denied(String tool) implements StreamEvent {}

    record BackgroundTasks(int count) implements StreamEvent {}

    /**
     * @param text the whole answer or, for an error, the CLI's words
     * @param structured whether the text is the JSON of a structured output
     */
    record Result(
            Outcome outcome,
            String text,
            boolean structured,
            ApiError error,
            Cost cost,
            List<String> deniedTools,
            long failedSubagents)
            implements StreamEvent {
        public Result withText(String whole) {
            return new Result(outcome, whole, structured, error, cost, deniedTools, failedSubagents);
        }
    }

    /** A line that only shows that the CLI is alive. */
    record Other() implements StreamEvent {}

    /** Not JSON, cut short or past a limit. */
    record Unreadable() implements StreamEvent {}

    enum Outcome {
        ANSWERED,
        /** No words, or a reply that the model had not finished. */
        EMPTY,
        /** The prompt was a command, which ended without an answer from the model. */
        COMMAND_FAILED,
        REFUSED,
        UNSTRUCTURED,
        API_ERROR,
        MAX_TURNS,
        MAX_COST,
        ABORTED
    }
}
