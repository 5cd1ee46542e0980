package dev.claudejob.core.supervise.plan;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The part of a plan that only some jobs use.
 *
 * @param cache where to try for the CLI before the mirror
 * @param mcpServers as in the CLI's own configuration, by name
 * @param structuredOutput whether an answer must have one
 * @param telemetry the resource attributes of the CLI's events; null when they are off
 * @param caseTimeout set for a suite's runs, and only for them
 */
public record RunOptions(
        @Nullable URI cache,
        @Nullable Git git,
        @Nullable String setup,
        @Nullable String check,
        Map<String, JsonNode> mcpServers,
        boolean structuredOutput,
        @Nullable Map<String, String> telemetry,
        Transcript transcript,
        @Nullable Duration caseTimeout) {
    public static final RunOptions NONE =
            new RunOptions(null, null, null, null, Map.of(), false, null, new Transcript(false, null), null);

    /** @param commit where to be in place of the tip of {@code ref} */
    public record Git(
            String url, @Nullable String ref, @Nullable String commit) {}

    /** @param file a name under {@link PodLayout#TRANSCRIPTS} */
    public record Transcript(boolean log, @Nullable String file) {}
}
