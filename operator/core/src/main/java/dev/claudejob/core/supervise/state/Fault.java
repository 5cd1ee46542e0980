package dev.claudejob.core.supervise.state;

import dev.claudejob.core.Times;
import dev.claudejob.core.status.Reason;
import dev.claudejob.core.stream.ApiError;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One failed try.
 *
 * @param status the HTTP status, or 0 without a response
 * @param stall whether the API fell silent, as opposed to the CLI
 */
public record Fault(Reason cause, long status, @Nullable Instant resetsAt, boolean stall, String detail) {
    public static Fault of(Reason cause, String detail) {
        return new Fault(cause, 0, null, false, detail);
    }

    public static Fault of(ApiError error) {
        return new Fault(error.cause(), error.status(), error.rejection().resetsAt(), false, error.text());
    }

    public static Fault stalledSince(Instant since) {
        return new Fault(Reason.Hung, 0, null, true, "nothing has come since " + Times.wholeSeconds(since));
    }

    /** A run that is under way fails its set-up only for an MCP server that is down, which waiting can mend. */
    public boolean needsPerson() {
        return cause.needsPerson() && cause != Reason.SetupFailed;
    }

    /** Whether the API or the way to it is out of order, which no other request of the run would escape. */
    public boolean outage() {
        return cause.kind() == Reason.Kind.Outage && (cause != Reason.Hung || stall);
    }

    /** Whether other credentials might not meet it. */
    public boolean boundToAccount() {
        return outage() || cause == Reason.SpendLimit || cause == Reason.AuthenticationFailed;
    }
}
