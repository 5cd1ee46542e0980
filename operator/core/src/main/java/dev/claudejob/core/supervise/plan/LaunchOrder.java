package dev.claudejob.core.supervise.plan;

import dev.claudejob.core.budget.Budget;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How to start the CLI once.
 *
 * @param number counts from 1 in each pod
 * @param resume whether it continues the conversation rather than receives the prompt
 * @param outOfMemory whether the launch before it was killed for memory
 */
public record LaunchOrder(
        long number,
        Mode mode,
        boolean resume,
        boolean outOfMemory,
        Map<String, String> variables,
        @Nullable Double costLeftUSD,
        @Nullable Long turnsLeft) {

    public enum Mode {
        NORMAL,
        /** Gives up at the first 429, because only its last words tell a spend cap from a rate limit. If it is answered instead it stops after that turn, so that the rest of the work has a real budget. */
        FAIL_FAST,
        /** As {@link #FAIL_FAST}, for failures with no HTTP status: only its last words tell a cloud identity's from the network's. */
        NO_RETRY,
        /** Has no caps, because only by starting to wait does it tell an API key's reset time. */
        UNCAPPED,
        /** As {@link #FAIL_FAST}, for an outage's last try: only a CLI that gives up by itself tells its telemetry. */
        LAST_WORD;

        public boolean failsFast() {
            return probes() || this == LAST_WORD;
        }

        public boolean probes() {
            return this == FAIL_FAST || this == NO_RETRY;
        }
    }

    public long maxWaitMs() {
        return Long.parseLong(variables.getOrDefault(Budget.MAX_WAIT, "0"));
    }
}
