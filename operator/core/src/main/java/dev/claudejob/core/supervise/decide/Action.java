package dev.claudejob.core.supervise.decide;

import dev.claudejob.core.status.Reason;
import dev.claudejob.core.status.StatusSummary;
import dev.claudejob.core.supervise.plan.LaunchOrder;
import dev.claudejob.core.supervise.state.Stop;
import org.jspecify.annotations.Nullable;

/** What the sidecar should do now. */
public sealed interface Action {
    record Wait() implements Action {}

    record Start(LaunchOrder order) implements Action {}

    /** @param verdict set when the run ends once the CLI has stopped */
    record Interrupt(Stop.Why why, @Nullable StatusSummary verdict) implements Action {}

    /** Goes on as if the stopped CLI had reported its exit. */
    record AssumeExit() implements Action {}

    /** Turns to the fallback credentials, and stops the CLI if it is running. */
    record FallBack(Reason cause) implements Action {}

    record End(StatusSummary verdict) implements Action {}
}
