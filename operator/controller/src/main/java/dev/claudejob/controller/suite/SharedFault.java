package dev.claudejob.controller.suite;

import static java.util.Objects.requireNonNull;

import dev.claudejob.api.run.RunStatus;
import dev.claudejob.api.suite.Cell;
import dev.claudejob.api.suite.Mark;
import dev.claudejob.api.suite.Trial;
import dev.claudejob.api.suite.ValidSuite;
import dev.claudejob.core.status.Phase;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A fault that needs a person, and that a cell's latest cases have all met in the same words. It may be only theirs, so
 * the cell's last case is tried before the rest are given up.
 *
 * @param probe the one trial of the cell that may start; null once that has met the fault too
 */
record SharedFault(Cell cell, RunStatus example, @Nullable Trial probe) {
    private static final int LEAST_CASES = 3;

    private record Ended(Trial trial, RunStatus run) {
        /** The message, less what names the run. */
        String fault() {
            return run.reason() + run.message().replace(run.name(), "");
        }
    }

    static Map<Cell, SharedFault> byCell(ValidSuite suite, ExecutionProgress progress) {
        Map<Cell, SharedFault> faults = new LinkedHashMap<>();
        suite.trials().stream()
                .collect(Collectors.groupingBy(Trial::cell, LinkedHashMap::new, Collectors.toList()))
                .forEach((cell, trials) -> of(cell, trials, progress).ifPresent(fault -> faults.put(cell, fault)));
        return faults;
    }

    private static Optional<SharedFault> of(Cell cell, List<Trial> trials, ExecutionProgress progress) {
        if (trials.stream()
                .allMatch(trial ->
                        untried(trial, progress) || progress.board.get(trial).scored())) {
            return Optional.empty();
        }
        List<Ended> newestFirst = trials.stream()
                .filter(trial -> !untried(trial, progress))
                .flatMap(trial -> progress.outcome(trial).map(run -> new Ended(trial, run)).stream())
                .sorted(Comparator.comparing((Ended ended) -> requireNonNull(ended.run.completionTime()))
                        .reversed())
                .toList();
        Set<Trial> alike = newestFirst.stream()
                .takeWhile(ended -> ended.run.reason().needsPerson()
                        && ended.run.exhaustion() == null
                        && ended.fault().equals(newestFirst.getFirst().fault()))
                .map(Ended::trial)
                .collect(Collectors.toSet());
        boolean worthStopping =
                alike.size() == trials.size() || trials.stream().anyMatch(trial -> untried(trial, progress));
        if (!worthStopping || alike.stream().map(Trial::caseKey).distinct().count() < LEAST_CASES) {
            return Optional.empty();
        }
        return trials.reversed().stream()
                .filter(trial ->
                        alike.contains(trial) || progress.board.get(trial).open())
                .findFirst()
                .map(last -> new SharedFault(cell, newestFirst.getFirst().run, alike.contains(last) ? null : last));
    }

    private static boolean untried(Trial trial, ExecutionProgress progress) {
        return progress.board.get(trial).equals(Mark.UNTRIED);
    }

    SuiteStep verdict() {
        return SuiteStep.end(
                Phase.Failed,
                example.reason(),
                "Stopped, since the cases on %s all meet the same fault; mend it, then request a run to do the rest. %s: %s"
                        .formatted(cell.label(), example.name(), example.message()));
    }
}
