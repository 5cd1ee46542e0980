package dev.claudejob.api.suite;

import static java.util.Objects.requireNonNullElse;

import dev.claudejob.api.run.RunStatus;
import dev.claudejob.core.status.Phase;
import dev.claudejob.core.status.Reason;
import dev.claudejob.core.status.RetryStatus;
import java.util.Collections;
import java.util.Map;
import java.util.Set;

/**
 * What is known of one trial, as the character that status stores.
 *
 * @param symbol a digit counts the errors so far, up to 9
 */
public record Mark(char symbol) {
    public static final Mark UNTRIED = new Mark('.');
    public static final Mark PASSED = new Mark('P');
    public static final Mark FAILED = new Mark('F');
    public static final Mark GIVEN_UP = new Mark('X');

    /** What needs a person, or more memory, is seldom mended in time, and each try may be paid for. */
    private static final int TRIES_FOR_LASTING_FAULTS = 2;

    public boolean scored() {
        return equals(PASSED) || equals(FAILED);
    }

    /** Whether it is still owed a run. */
    public boolean open() {
        return !scored() && !equals(GIVEN_UP);
    }

    public int errors() {
        return Math.max(0, Character.digit(symbol, 10));
    }

    /** A score is never replaced, so that no retry can improve one. */
    public Mark after(RunStatus finished) {
        if (scored()) {
            return this;
        }
        if (finished.phase() == Phase.Succeeded) {
            return PASSED;
        }
        if (agentsFault(finished)) {
            return FAILED;
        }
        Reason reason = finished.reason();
        boolean lasting = (reason.needsPerson() && finished.exhaustion() == null)
                || reason == Reason.OutOfMemory
                || reason == Reason.NoResult;
        return reason == Reason.Cancelled
                        || reason == Reason.NotRecorded
                        || (lasting && errors() + 1 >= TRIES_FOR_LASTING_FAULTS)
                ? GIVEN_UP
                : new Mark(Character.forDigit(Math.min(9, errors() + 1), 10));
    }

    private static boolean agentsFault(RunStatus run) {
        boolean lostASubagentToTheApi = run.failedSubagents() != null
                && run.retry() != null
                && run.retry().count() > 0;
        return switch (run.reason()) {
            case CheckFailed, SubagentFailed -> !lostASubagentToTheApi;
            // With exhaustion, it is the CLI that kept crashing.
            case NoResult -> run.exhaustion() == null;
            // The limit was shared with a reply that broke off or stalled, or with an earlier attempt.
            case CostLimit ->
                requireNonNullElse(run.attempts(), 1L) == 1
                        && Collections.disjoint(causesOfRetries(run), Set.of(Reason.NetworkError, Reason.Hung));
            case PermissionDenied, MaxTurns, CaseTimeout, Refused -> true;
            default -> false;
        };
    }

    private static Set<Reason> causesOfRetries(RunStatus run) {
        Map<Reason, Long> counts =
                requireNonNullElse(run.retry(), RetryStatus.NONE).byCause();
        return counts == null ? Set.of() : counts.keySet();
    }
}
