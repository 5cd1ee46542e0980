package dev.claudejob.controller.suite;

import static java.util.Objects.requireNonNull;

import dev.claudejob.api.suite.ClaudeSuite;
import dev.claudejob.api.suite.Execution;
import dev.claudejob.api.suite.Scoreboard;
import dev.claudejob.api.suite.SuiteStatus;
import dev.claudejob.api.suite.ValidSuite;
import dev.claudejob.controller.owner.Slots;
import dev.claudejob.core.Times;
import dev.claudejob.core.status.Phase;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The start of an execution, or its continuation under an edited spec. It is written to status before it starts any run.
 *
 * @param slot the slot that it serves, if any
 * @param request the request that it answers, if any
 * @param afresh whether it has a new deadline, and so forgets its errors and must fit
 */
record ExecutionStart(
        Execution execution,
        @Nullable Instant slot,
        @Nullable String request,
        boolean afresh) {
    static Optional<ExecutionStart> next(SuiteSnapshot snapshot, Instant now) {
        ClaudeSuite suite = snapshot.suite();
        ValidSuite valid = snapshot.valid();
        SuiteStatus status = suite.status();
        Execution last = status.execution();
        Instant seen = Times.wholeSeconds(now);
        boolean edited = last == null
                || last.generation() != suite.generation()
                || !(status.underWay() ? last.keys().equals(valid.keys()) : valid.ranIn(last));
        long orphaned = SuiteSnapshot.lastExecution(snapshot.owned().orphans());
        // Restored runs are continued, even if they come back after the suite has begun without them.
        if (valid.schedule() == null
                && (last == null || status.underWay())
                && orphaned > (last == null ? 0 : last.number())) {
            return Optional.of(new ExecutionStart(
                    fresh(snapshot, orphaned, seen, valid.deadline().deadlineFor(seen)), null, null, true));
        }
        Optional<String> request =
                suite.requestAfter(snapshot.owned().answeredRequest()).filter(_ -> !status.underWay());
        if (request.isPresent()) {
            Instant deadline = Slots.requestedDeadline(suite, valid.schedule(), valid.deadline(), seen);
            Scoreboard board = Scoreboard.of(status);
            boolean unfinished =
                    valid.trials().stream().anyMatch(trial -> !board.get(trial).scored());
            return Optional.of(new ExecutionStart(
                    execution(snapshot, unfinished ? last : null, seen, deadline, null), null, request.get(), true));
        }
        if (valid.schedule() == null
                && edited
                && (status.underWay()
                        ? needsFreshStart(snapshot)
                        : !valid.spec().suspended())) {
            return Optional.of(new ExecutionStart(
                    execution(snapshot, last, seen, valid.deadline().deadlineFor(seen), null), null, null, true));
        }
        if (last != null && status.underWay()) {
            // Runs in flight keep their deadline, so an edit can only move it later.
            Instant deadline = valid.deadline().deadlineFor(last.scheduledTime());
            return edited
                    ? Optional.of(new ExecutionStart(
                            execution(
                                    snapshot,
                                    last,
                                    last.scheduledTime(),
                                    Times.later(deadline, last.deadline()),
                                    last.hold()),
                            null,
                            null,
                            false))
                    : Optional.empty();
        }
        return slots(snapshot, status.lastScheduleTime())
                .due(now)
                .map(slot -> new ExecutionStart(
                        execution(snapshot, null, slot, valid.deadline().deadlineFor(slot), null), slot, null, true));
    }

    /** Whether an edit under way adds work, or may have mended what held the execution back. */
    private static boolean needsFreshStart(SuiteSnapshot snapshot) {
        SuiteStatus status = snapshot.suite().status();
        Scoreboard board = Scoreboard.of(status);
        return status.phase() == Phase.Pending
                || requireNonNull(status.execution()).hold() != null
                || !snapshot.valid().trials().stream().allMatch(board::knows);
    }

    static Slots slots(SuiteSnapshot snapshot, @Nullable Instant lastSlot) {
        return new Slots(
                snapshot.suite(),
                snapshot.suite().status(),
                snapshot.valid().spec().suspended() ? null : snapshot.valid().schedule(),
                lastSlot);
    }

    /** @param continued null for a new execution */
    private static Execution execution(
            SuiteSnapshot snapshot,
            @Nullable Execution continued,
            Instant start,
            Instant deadline,
            Execution.@Nullable Hold hold) {
        if (continued == null) {
            Execution last = snapshot.suite().status().execution();
            return fresh(
                    snapshot,
                    Math.max(last == null ? 0 : last.number(), SuiteSnapshot.lastExecution(snapshot.runs())) + 1,
                    start,
                    deadline);
        }
        List<String> keys = snapshot.valid().keys();
        // A case that has survived the edit has the same repository, and its results must stay comparable.
        String commit = Collections.disjoint(new HashSet<>(continued.keys()), keys) ? null : continued.commit();
        return new Execution(
                continued.number(),
                start,
                deadline,
                null,
                snapshot.suite().generation(),
                String.join("", keys),
                commit,
                continued.spentUSD(),
                continued.unreportedUSD(),
                hold);
    }

    private static Execution fresh(SuiteSnapshot snapshot, long number, Instant start, Instant deadline) {
        return new Execution(
                number,
                start,
                deadline,
                null,
                snapshot.suite().generation(),
                String.join("", snapshot.valid().keys()),
                null,
                0,
                0,
                null);
    }
}
