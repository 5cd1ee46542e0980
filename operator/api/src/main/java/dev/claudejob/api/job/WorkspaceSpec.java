package dev.claudejob.api.job;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

public record WorkspaceSpec(
        @JsonPropertyDescription("A repository to check out in the working folder.") @Nullable
        GitSpec git,

        @JsonPropertyDescription(
                "A shell command to run there before the agent starts. The first command in it that fails ends the run.")
        @Size(min = 1, max = JobSpec.MAX_COMMAND_LENGTH)
        @Nullable
        String setup,

        @JsonPropertyDescription(
                "A PersistentVolumeClaim to mount as the working folder. It also holds the conversation while the run lasts, so that a new pod can resume it.")
        @Size(min = 1, max = 253)
        @Nullable
        String claimName,

        @JsonPropertyDescription(
                "Loads the workspace's .claude settings, hooks and MCP servers. CLAUDE.md is read either way, and the settings can never change the retry variables or the API's address.")
        @Nullable
        Boolean trustSettings) {
    static final WorkspaceSpec NONE = new WorkspaceSpec(null, null, null, null);
}
