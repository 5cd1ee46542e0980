package dev.claudejob.core.supervise.state;

import dev.claudejob.core.status.StatusSummary;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Why the CLI was signalled. After a signal its exit code and result line say nothing true about the run.
 *
 * @param verdict set when the run ends with this stop
 * @param heldBack whether background work was open: the CLI then prints a success that it had not reached
 */
public record Stop(Why why, Instant at, @Nullable StatusSummary verdict, boolean heldBack) {
    public enum Why {
        END_RUN,
        /** The CLI is not set up as the job asks, so not even an answer counts. */
        UNFIT,
        /** As {@link #UNFIT}, for an MCP server that may come back. */
        MCP_DOWN,
        TRY_NOW,
        FALL_BACK,
        HUNG,
        LINGERING,
        POD_STOPPING
    }
}
