package dev.claudejob.core.supervise.plan;

import dev.claudejob.core.budget.Budget;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How to start the CLI once.
 *
 * @param number counts from 1 in each pod
 * @param resume whether it continues the conversation rather than receives the prompt
 */
public record LaunchOrder(
        long number,
        Mode mode,
        boolean resume,
        Map<String, String> variables,
        @Nullable Double costLeftUSD,
        @Nullable Long turnsLeft) {

    public enum Mode {
        NORMAL,
        /** Gives up at the first 429, because only its last words tell a spend cap from a rate limit. If it is answered instead it stops after that turn, so that the rest of the work has a real budget. */
        FAIL_FAST,
        /** Has no caps, because only by starting to wait does it tell an API key's reset time. */
        UNCAPPED,
        /** As {@link #FAIL_FAST}, for an outage's last try: only a CLI that gives up by itself tells its telemetry. */
        LAST_WORD;

        public boolean failsFast() {
            return this == FAIL_FAST || this == LAST_WORD;
        }
    }

    public long maxWaitMs() {
        return Long.parseLong(variables.getOrDefault(Budget.MAX_WAIT, "0"));
    }
}
