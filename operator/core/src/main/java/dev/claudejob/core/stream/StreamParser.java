package dev.claudejob.core.stream;

import com.fasterxml.jackson.databind.JsonNode;
import dev.claudejob.core.Text;
import dev.claudejob.core.budget.Backoff;
import dev.claudejob.core.status.Cost;
import dev.claudejob.core.status.Tokens;
import dev.claudejob.core.stream.ApiError.Rejection;
import dev.claudejob.core.stream.StreamEvent.Outcome;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns the bytes of the CLI's stdout into events. Nothing in them is trusted. */
public final class StreamParser implements LineSplitter.Listener {
    public static final int MAX_LINE_BYTES = 4 * 1024 * 1024;

    private static final int MAX_NAME_BYTES = 64;
    private static final int MAX_ERROR_BYTES = 400;

    private static final Set<String> MCP_USABLE = Set.of("connected", "pending");
    private static final Set<String> SUBAGENT_TOOLS = Set.of("Agent", "Task");
    private static final Set<String> NO_ROOM = Set.of("ENOSPC", "EDQUOT");
    private static final Set<String> UNFINISHED = Set.of("max_tokens", "pause_turn");
    private static final Pattern ID = Pattern.compile("[\\w@.:-]+");
    private static final String CLI_TIME = "2030-01-31T08:00:00.000Z";
    private static final long MAX_COUNT = 1_000_000_000_000L;
    private static final long MAX_EPOCH_SECONDS = 10_000_000_000L;

    public interface Listener {
        /** @param writtenAt the line's own time, which only some lines of some releases carry */
        void on(StreamEvent event, @Nullable Instant writtenAt);
    }

    private final UnaryOperator<String> mask;
    private final Listener listener;

    public StreamParser(UnaryOperator<String> mask, Listener listener) {
        this.mask = mask;
        this.listener = listener;
    }

    @Override
    public void line(byte[] bytes, int length) {
        JsonNode line = SparseJson.read(bytes, length, mask);
        listener.on(line.isObject() ? event(line) : new StreamEvent.Unreadable(), writtenAt(line));
    }

    @Override
    public void overlongLine() {
        listener.on(new StreamEvent.Unreadable(), null);
    }

    private StreamEvent event(JsonNode line) {
        boolean fromSubagent = line.path("parent_tool_use_id").isTextual();
        return switch (line.path("type").asText()) {
            case "system" -> system(line);
            case "assistant" -> assistant(line, fromSubagent);
            case "user" ->
                blocks(line, "type", Set.of("tool_result")) > 0
                        ? new StreamEvent.ToolResult(fromSubagent)
                        : new StreamEvent.Other();
            case "tool_progress" ->
                line.has("subagent_retry")
                        ? retry(
                                line.path("subagent_retry"),
                                "error_category",
                                id(line.path("subagent_retry").path("agent_id")))
                        : new StreamEvent.Other();
            case "rate_limit_event" -> new StreamEvent.Quota(rejection(line.path("rate_limit_info")));
            case "result" -> result(line);
            default -> new StreamEvent.Other();
        };
    }

    private StreamEvent system(JsonNode line) {
        return switch (line.path("subtype").asText()) {
            case "init" ->
                new StreamEvent.Init(
                        name(line.path("claude_code_version")),
                        name(line.path("model")),
                        line.path("mcp_servers")
                                .valueStream()
                                .filter(server -> MCP_USABLE.contains(
                                        server.path("status").asText()))
                                .map(server -> name(server.path("name")))
                                .toList());
            case "model_fallback" -> new StreamEvent.ModelSwitch(name(line.path("fallback_model")), false);
            case "model_refusal_fallback" -> new StreamEvent.ModelSwitch(name(line.path("fallback_model")), true);
            case "session_writes_lost" ->
                NO_ROOM.contains(line.path("error_code").asText())
                        ? new StreamEvent.WritesLost()
                        : new StreamEvent.Other();
            case "api_retry" -> retry(line, "error", "");
            case "task_started" ->
                line.path("task_type").asText().equals("local_agent")
                        ? new StreamEvent.SubagentStarted(id(line.path("task_id")), name(line.path("subagent_type")))
                        : new StreamEvent.Other();
            case "task_notification" -> new StreamEvent.TaskEnded(id(line.path("task_id")));
            case "permission_denied" -> new StreamEvent.Denied(name(line.path("tool_name")));
            case "background_tasks_changed" ->
                new StreamEvent.BackgroundTasks(line.path("tasks").size());
            default -> new StreamEvent.Other();
        };
    }

    private StreamEvent assistant(JsonNode line, boolean fromSubagent) {
        JsonNode message = line.path("message");
        if (!message.path("model").asText().equals("<synthetic>")) {
            return new StreamEvent.Reply(
                    name(message.path("id")),
                    name(message.path("model")),
                    blocks(line, "type", Set.of("tool_use")),
                    blocks(line, "name", SUBAGENT_TOOLS),
                    fromSubagent);
        }
        return line.hasNonNull("error") && !fromSubagent
                ? new StreamEvent.GaveUp(error(line, ""))
                : new StreamEvent.Other();
    }

    private StreamEvent retry(JsonNode retry, String categoryField, String agent) {
        var rejection = new Rejection(epoch(retry.path("usage_limit").path("resets_at")), false);
        var error = new ApiError(
                bounded(retry.path("error_status"), 599), name(retry.path(categoryField)), "", "", "", rejection, "");
        Duration delay = Duration.ofMillis(bounded(retry.path("retry_delay_ms"), Backoff.LONGEST_SLEEP.toMillis()));
        return new StreamEvent.Retry(error, bounded(retry.path("attempt"), MAX_COUNT), delay, agent);
    }

    private StreamEvent result(JsonNode line) {
        JsonNode structured = line.path(SparseJson.STRUCTURED);
        String text = structured.isTextual()
                ? structured.asText()
                : mask.apply(
                        line.path("result").asText(line.path("errors").path(0).asText("")));
        JsonNode subagents = line.path("subagent_stats");
        return new StreamEvent.Result(
                outcome(line, text),
                text,
                structured.isTextual(),
                error(line, Text.excerpt(text, MAX_ERROR_BYTES)),
                cost(line),
                line.path("permission_denials")
                        .valueStream()
                        .map(denial -> name(denial.path("tool_name")))
                        .toList(),
                bounded(subagents.path("failed"), 1000)
                        + bounded(subagents.path("killed").path("system"), 1000));
    }

    private static Outcome outcome(JsonNode line, String text) {
        return switch (line.path("subtype").asText()) {
            case "error_max_turns" -> Outcome.MAX_TURNS;
            case "error_max_budget_usd" -> Outcome.MAX_COST;
            case "error_max_structured_output_retries" -> Outcome.UNSTRUCTURED;
            case "success" -> success(line, text);
            default -> Outcome.ABORTED;
        };
    }

    /** A failure of the API, a refusal and a command that never asked the model all have the subtype "success". */
    private static Outcome success(JsonNode line, String text) {
        String stopReason = line.path("stop_reason").asText("");
        if (stopReason.equals("refusal")) {
            return Outcome.REFUSED;
        }
        if (line.path("is_error").asBoolean(true)) {
            return Outcome.API_ERROR;
        }
        if (line.path("num_turns").asLong(1) == 0) {
            // A skill that forks answers without a turn of the main agent, and passes its errors off as its answer.
            boolean forkAnswered = cost(line).usd() > 0 && !text.isBlank() && !text.startsWith("API Error");
            return forkAnswered ? Outcome.ANSWERED : Outcome.COMMAND_FAILED;
        }
        return text.isBlank() || UNFINISHED.contains(stopReason) ? Outcome.EMPTY : Outcome.ANSWERED;
    }

    private ApiError error(JsonNode line, String text) {
        return new ApiError(
                bounded(line.path("api_error_status"), 599),
                name(line.path("error")),
                name(line.path("api_error")),
                name(line.path("api_error_code")),
                name(line.path("api_error_type")),
                rejection(line.path("api_error_params").path("rate_limit_info")),
                text);
    }

    private static Rejection rejection(JsonNode info) {
        if (!info.path("status").asText().equals("rejected")) {
            return Rejection.NONE;
        }
        return Rejection.of(
                epoch(info.path("resetsAt")),
                info.path("rateLimitType").asText(),
                info.path("overageDisabledReason").asText(""));
    }

    /** From modelUsage, which unlike usage covers subagents and has the same scope as the cost. */
    private static Cost cost(JsonNode line) {
        Tokens tokens = line.path("modelUsage")
                .valueStream()
                .map(usage -> new Tokens(
                        bounded(usage.path("inputTokens"), MAX_COUNT),
                        bounded(usage.path("outputTokens"), MAX_COUNT),
                        bounded(usage.path("cacheReadInputTokens"), MAX_COUNT),
                        bounded(usage.path("cacheCreationInputTokens"), MAX_COUNT)))
                .reduce(Tokens.NONE, Tokens::plus);
        return new Cost(Math.clamp(line.path("total_cost_usd").doubleValue(), 0, 1e9), tokens);
    }

    private static int blocks(JsonNode line, String field, Set<String> values) {
        int count = 0;
        for (JsonNode block : line.path("message").path("content")) {
            count += values.contains(block.path(field).asText()) ? 1 : 0;
        }
        return count;
    }

    private String name(JsonNode value) {
        char[] name = Text.cut(mask.apply(value.isTextual() ? value.asText() : ""), MAX_NAME_BYTES)
                .toCharArray();
        for (int i = 0; i < name.length; i++) {
            name[i] = Character.isISOControl(name[i]) || name[i] == '"' || name[i] == '\\' ? '?' : name[i];
        }
        return new String(name);
    }

    /** It may be quoted to the model. */
    private String id(JsonNode value) {
        String id = name(value);
        return ID.matcher(id).matches() ? id : "unknown";
    }

    private static long bounded(JsonNode number, long max) {
        return Math.clamp(number.longValue(), 0, max);
    }

    private static @Nullable Instant epoch(JsonNode seconds) {
        return seconds.isNumber() ? Instant.ofEpochSecond(bounded(seconds, MAX_EPOCH_SECONDS)) : null;
    }

    private static @Nullable Instant writtenAt(JsonNode line) {
        String time = line.path("written_at").asText(line.path("timestamp").asText(""));
        try {
            return time.length() == CLI_TIME.length() && time.endsWith("Z") ? instant(time) : null;
        } catch (DateTimeException | NumberFormatException forged) {
            return null;
        }
    }

    /** Instant.parse would take a fifth of the time that a short line does. */
    private static Instant instant(String time) {
        return LocalDate.of(digits(time, 0, 4), digits(time, 5, 7), digits(time, 8, 10))
                .atTime(digits(time, 11, 13), digits(time, 14, 16), digits(time, 17, 19))
                .toInstant(ZoneOffset.UTC)
                .plusMillis(digits(time, 20, 23));
    }

    private static int digits(String text, int from, int to) {
        return Integer.parseInt(text, from, to, 10);
    }
}
