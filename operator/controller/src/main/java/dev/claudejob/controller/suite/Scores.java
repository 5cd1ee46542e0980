package dev.claudejob.controller.suite;

import static java.util.Objects.requireNonNullElse;

import dev.claudejob.api.suite.Cell;
import dev.claudejob.api.suite.Scoreboard;
import dev.claudejob.api.suite.SuiteStatus.CellStatus;
import dev.claudejob.api.suite.ValidSuite;
import dev.claudejob.core.Text;
import dev.claudejob.core.status.Cost;
import dev.claudejob.core.status.Phase;
import dev.claudejob.core.status.Reason;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Adds an execution's marks up, and judges it once nothing more can run. */
final class Scores {
    private Scores() {}

    static List<CellStatus> cells(ValidSuite suite, ExecutionProgress progress, boolean ended) {
        Map<Cell, Double> costs = new HashMap<>();
        suite.trials()
                .forEach(trial -> progress.runs(trial)
                        .forEach(run -> costs.merge(trial.cell(), ExecutionProgress.cost(run.status()), Double::sum)));
        List<String> keys = suite.keys();
        return suite.cells().stream()
                .map(cell -> {
                    String results = progress.board.results(keys, cell, suite.repeats());
                    Scoreboard.Tally tally = Scoreboard.Tally.of(results, ended);
                    return new CellStatus(
                            cell.version(),
                            cell.model(),
                            tally.passed(),
                            tally.failed(),
                            tally.errors(),
                            tally.passRate(),
                            known(costs.getOrDefault(cell, 0.0)),
                            results);
                })
                .toList();
    }

    /** Unknown cost is absent, never 0. */
    static @Nullable Double known(double costUSD) {
        return costUSD > 0 ? Cost.round(costUSD) : null;
    }

    static SuiteStep verdict(ValidSuite suite, ExecutionProgress progress) {
        List<CellStatus> cells = cells(suite, progress, true);
        long passed = cells.stream().mapToLong(CellStatus::passed).sum();
        long errors = cells.stream().mapToLong(CellStatus::errors).sum();
        String score = "%d of %d scored runs passed"
                .formatted(
                        passed,
                        passed + cells.stream().mapToLong(CellStatus::failed).sum());
        if (errors > 0) {
            return SuiteStep.end(
                    Phase.Failed,
                    Reason.ErrorsLeft,
                    "%s, and %d more could not be scored (%s); request a run to try only those again."
                            .formatted(score, errors, causes(suite, progress)));
        }
        double least = requireNonNullElse(suite.spec().minPassRate(), 0.0);
        List<String> below = cells.stream()
                .filter(cell -> requireNonNullElse(cell.passRate(), 0.0) < least)
                .map(cell -> "%s passed %d of %d"
                        .formatted(cell.cell().label(), cell.passed(), cell.passed() + cell.failed()))
                .toList();
        return below.isEmpty()
                ? SuiteStep.end(Phase.Succeeded, Reason.Completed, score + ".")
                : SuiteStep.end(
                        Phase.Failed,
                        Reason.BelowMinPassRate,
                        "%s, below minPassRate, %s; kubectl claudejob report lists the cases."
                                .formatted(Text.excerpt(String.join(" and ", below), 800), least));
    }

    private static String causes(ValidSuite suite, ExecutionProgress progress) {
        Map<String, Long> counts = suite.trials().stream()
                .filter(trial -> !progress.board.get(trial).scored())
                .collect(Collectors.groupingBy(
                        trial -> progress.outcome(trial)
                                .map(run -> run.reason().name())
                                .orElse("not started in time"),
                        TreeMap::new,
                        Collectors.counting()));
        return counts.entrySet().stream()
                .map(cause -> cause.getValue() + " " + cause.getKey())
                .collect(Collectors.joining(", "));
    }
}
