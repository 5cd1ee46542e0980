package dev.claudejob.core.status;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * What the agent has done over the whole run.
 *
 * @param worked time spent on requests that succeeded and on tools: no waits, hangs or set-up
 */
public record Work(
        Duration worked,
        long turns,
        long toolCalls,
        long skippedLines,
        List<String> deniedTools,
        long failedSubagents) {
    public static final Work NONE = new Work(Duration.ZERO, 0, 0, 0, List.of(), 0);

    private static final int MAX_DENIED_TOOLS = 8;

    /** A line that could not be read might have been a tool call. */
    public boolean mayHaveRunTools() {
        return toolCalls > 0 || skippedLines > 0;
    }

    public Work plus(Duration time, long moreTurns, long moreToolCalls) {
        return new Work(
                worked.plus(time),
                turns + moreTurns,
                toolCalls + moreToolCalls,
                skippedLines,
                deniedTools,
                failedSubagents);
    }

    public Work plusSkippedLine() {
        return new Work(worked, turns, toolCalls, skippedLines + 1, deniedTools, failedSubagents);
    }

    public Work plusFailures(List<String> denied, long subagents) {
        List<String> all = Stream.concat(deniedTools.stream(), denied.stream())
                .distinct()
                .limit(MAX_DENIED_TOOLS)
                .toList();
        return new Work(worked, turns, toolCalls, skippedLines, all, failedSubagents + subagents);
    }
}
