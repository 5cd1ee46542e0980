package dev.claudejob.controller.suite;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.claudejob.api.run.ClaudeRun;
import dev.claudejob.api.run.RunStatus;
import dev.claudejob.api.suite.Cell;
import dev.claudejob.api.suite.Execution;
import dev.claudejob.api.suite.Trial;
import dev.claudejob.api.suite.ValidSuite;
import dev.claudejob.core.Times;
import dev.claudejob.core.status.Cost;
import dev.claudejob.core.status.Phase;
import dev.claudejob.core.status.Reason;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Decides an execution's next step. The first rule that applies gives the reason. */
final class SuiteRules {
    /** The CLI's backoff has then lasted about 15 s. */
    private static final long TRIES_IN_A_LONG_OVERLOAD = 6;

    private static final Duration FIRST_RETRY_PAUSE = Duration.ofSeconds(10);
    private static final Duration LONGEST_RETRY_PAUSE = Duration.ofMinutes(10);

    /** A suite whose work fills its whole time must still get going. */
    private static final Duration LEAST_TIME_TO_START = Duration.ofSeconds(15);

    private SuiteRules() {}

    static SuiteStep decide(SuiteSnapshot snapshot, ExecutionProgress progress, Instant now) {
        ValidSuite suite = snapshot.valid();
        Execution execution = progress.execution();
        Instant lastStart = Times.later(
                progress.window().slackEnd(Duration.ZERO),
                execution.scheduledTime().plus(LEAST_TIME_TO_START));
        List<Trial> owed = progress.open();
        Map<Cell, SharedFault> faults = SharedFault.byCell(suite, progress);
        List<Trial> open = owed.stream()
                .filter(trial -> !faults.containsKey(trial.cell())
                        || trial.equals(faults.get(trial.cell()).probe()))
                .filter(trial -> Times.later(now, notBefore(trial, progress)).isBefore(lastStart))
                .toList();
        // Without a schedule the deadline starts anew on resuming, so it cannot be missed meanwhile.
        if (suite.spec().suspended() && !(suite.schedule() == null ? owed : open).isEmpty()) {
            return SuiteStep.pause(
                    Phase.Pending,
                    Reason.Suspended,
                    "No more runs start while the suite is suspended.",
                    now.isBefore(lastStart) ? lastStart : null);
        }
        Execution.Hold hold = execution.hold();
        if (hold != null && !hold.until().isBefore(Times.earlier(lastStart, execution.deadline())) && !owed.isEmpty()) {
            return drain(progress, stopped(hold));
        }
        if (open.isEmpty()) {
            return progress.active.isEmpty()
                    ? faults.values().stream()
                            .filter(fault -> fault.probe() == null)
                            .findFirst()
                            .map(SharedFault::verdict)
                            .orElseGet(() -> Scores.verdict(suite, progress))
                    : outage(progress).orElse(SuiteStep.working(progress.active, null, null));
        }

        if (hold != null && now.isBefore(hold.until())) {
            return SuiteStep.pause(
                    Phase.Waiting,
                    hold.reason(),
                    "No more runs start until %s. %s".formatted(hold.until(), hold.message()),
                    hold.until());
        }
        boolean affordable = canAffordAnother(suite, progress);
        if (!affordable && progress.active.isEmpty()) {
            return SuiteStep.end(
                    Phase.Failed,
                    Reason.CostLimit,
                    "Stopped at %s USD with %d runs left, as one more could pass maxCostUSD, %s; raise it%s, and only those run."
                            .formatted(
                                    progress.costUSD(),
                                    open.size(),
                                    suite.spec().maxCostUSD(),
                                    suite.schedule() == null ? "" : " and request a run"));
        }
        return outage(progress).orElseGet(() -> {
            boolean room = affordable && progress.active.size() < capacity(snapshot, progress);
            Optional<Trial> next = open.stream()
                    .filter(trial -> room && Times.reached(now, notBefore(trial, progress)))
                    .min(Comparator.comparingInt(
                            trial -> progress.board.get(trial).errors()));
            return SuiteStep.working(
                    progress.active,
                    next.orElse(null),
                    open.stream()
                            .map(trial -> notBefore(trial, progress))
                            .filter(now::isBefore)
                            .min(Comparator.naturalOrder())
                            .orElse(lastStart));
        });
    }

    /** Runs in flight have been paid for, so the verdict waits for them. */
    private static SuiteStep drain(ExecutionProgress progress, SuiteStep verdict) {
        return progress.active.isEmpty()
                ? verdict
                : SuiteStep.pause(Phase.Running, verdict.reason(), verdict.message(), null);
    }

    private static SuiteStep stopped(Execution.Hold hold) {
        return hold.reason() == Reason.NotEnoughTime
                ? SuiteStep.end(Phase.Skipped, hold.reason(), hold.message())
                : SuiteStep.end(
                        Phase.Failed,
                        hold.reason(),
                        "Stopped, since every other run would meet the same; afterwards, request a run to do the rest. "
                                + hold.message());
    }

    /** A plain 429 or a server error may be one case's own, and holds nothing back. */
    private static Optional<SuiteStep> outage(ExecutionProgress progress) {
        return progress.active.stream()
                .map(ClaudeRun::status)
                .filter(run -> run.phase() == Phase.Waiting
                        && (run.reason() == Reason.UsageLimit
                                || (run.reason() == Reason.Overloaded
                                        && failuresInARow(run) >= TRIES_IN_A_LONG_OVERLOAD)))
                .findFirst()
                .map(run -> SuiteStep.pause(
                        Phase.Waiting,
                        run.reason(),
                        "No more runs start until this clears. %s: %s".formatted(run.name(), run.message()),
                        null));
    }

    private static long failuresInARow(RunStatus run) {
        return requireNonNullElse(run.report().progress().retry().attempt(), 0L);
    }

    /** One run goes ahead to find the commit to pin, or whether an overload that was given up on has cleared. */
    private static long capacity(SuiteSnapshot snapshot, ExecutionProgress progress) {
        boolean unpinned = snapshot.valid().spec().template().path("workspace").has("git")
                && progress.execution().commit() == null;
        boolean gaveUpOnOverload = snapshot.runs().stream()
                .map(ClaudeRun::status)
                .filter(run -> run.completionTime() != null)
                .max(Comparator.comparing(run -> requireNonNull(run.completionTime())))
                .filter(run -> run.reason() == Reason.Overloaded)
                .isPresent();
        return unpinned || gaveUpOnOverload ? 1 : snapshot.valid().parallelism();
    }

    private static boolean canAffordAnother(ValidSuite suite, ExecutionProgress progress) {
        Double cap = suite.spec().maxCostUSD();
        return cap == null
                || suite.runCostUSD() == null
                || Cost.round(progress.committedUSD() + suite.runCostUSD()) <= cap;
    }

    private static Instant notBefore(Trial trial, ExecutionProgress progress) {
        int errors = progress.board.get(trial).errors();
        Instant ended = errors == 0 || progress.runs(trial).isEmpty()
                ? null
                : progress.runs(trial).getLast().status().completionTime();
        return ended == null
                ? Instant.EPOCH
                : Times.earlier(
                        ended.plus(FIRST_RETRY_PAUSE.multipliedBy(1L << (errors - 1))),
                        ended.plus(LONGEST_RETRY_PAUSE));
    }
}
