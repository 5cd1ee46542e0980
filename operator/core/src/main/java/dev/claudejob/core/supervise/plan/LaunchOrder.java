package dev.claudejob.core.supervise.plan;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How to start the CLI once.
 *
 * @param number counts from 1 in each pod
 * @param resume whether it continues the conversation rather than receives the prompt
 * @param outOfMemory whether the launch before it was killed for memory
 * @param subagents the ids of those that were interrupted, and that it should continue
 */
public record LaunchOrder(
        long number,
        Mode mode,
        boolean resume,
        boolean outOfMemory,
        List<String> subagents,
        Map<String, String> variables,
        @Nullable Double costLeftUSD,
        @Nullable Long turnsLeft) {

    /** Each but the first gives up at its first failure. If it is answered instead it stops after that turn, so that the rest of the work has a real budget. */
    public enum Mode {
        NORMAL,
        /** For a cloud provider, which is not relayed: only the CLI's last words tell a wrong identity from a network fault. */
        PROBE,
        /** For an outage's last try: only a CLI that gives up by itself tells its telemetry. */
        LAST_WORD;

        public boolean failsFast() {
            return this != NORMAL;
        }
    }
}
