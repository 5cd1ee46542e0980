package dev.claudejob.cli.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.claudejob.api.run.ClaudeRun;
import dev.claudejob.api.run.RunStatus;
import dev.claudejob.api.suite.Cell;
import dev.claudejob.api.suite.ClaudeSuite;
import dev.claudejob.api.suite.Execution;
import dev.claudejob.api.suite.Mark;
import dev.claudejob.api.suite.Scoreboard;
import dev.claudejob.api.suite.SuiteStatus;
import dev.claudejob.api.suite.SuiteStatus.CellStatus;
import dev.claudejob.api.suite.Trial;
import dev.claudejob.cli.UserError;
import dev.claudejob.core.status.Phase;
import dev.claudejob.core.status.Reason;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A suite's latest execution: its marks from status, and what the runs that exist add to them. */
public record SuiteScores(
        String namespace,
        String name,
        @Nullable Phase phase,
        @Nullable Reason reason,
        @Nullable String message,
        @Nullable String commit,
        long passed,
        long failed,
        long errors,
        long total,
        @Nullable Double costUSD,
        List<CellScore> cells,
        List<CaseScore> cases) {
    public enum Outcome {
        passed,
        failed,
        error,
        pending
    }

    public record CellScore(
            String version,
            @Nullable String model,
            long passed,
            long failed,
            long errors,
            @Nullable Double passRate,
            @Nullable Interval interval,
            @Nullable Double costUSD,
            long workedSeconds,
            long waitedSeconds) {
        String label() {
            return new Cell(version, model).label();
        }
    }

    /** @param cells in the order of the suite's cells */
    public record CaseScore(String name, boolean differs, List<Square> cells) {}

    /** One case in one cell. */
    public record Square(@Nullable Double passRate, List<Repeat> repeats) {
        long count(Outcome outcome) {
            return repeats.stream().filter(repeat -> repeat.outcome == outcome).count();
        }

        /** Such as "failed (CheckFailed)", or with repeats "2/3 passed, 1 error". */
        String summary() {
            Repeat first = repeats.getFirst();
            if (repeats.size() == 1) {
                return first.outcome
                        + (first.outcome == Outcome.passed || first.reason == null ? "" : " (" + first.reason + ")");
            }
            return "%d/%d passed".formatted(count(Outcome.passed), count(Outcome.passed) + count(Outcome.failed))
                    + (count(Outcome.error) == 0 ? "" : ", " + count(Outcome.error) + " error");
        }
    }

    /** @param run the latest try; null, like its other details, if there is none or it has been deleted */
    public record Repeat(
            Outcome outcome,
            @Nullable String run,
            @Nullable Reason reason,
            @Nullable String message,
            long workedSeconds,
            long waitedSeconds) {}

    static SuiteScores of(ClaudeSuite suite, List<ClaudeRun> runs) {
        SuiteStatus status = suite.status();
        Execution execution = status.execution();
        if (execution == null) {
            throw new UserError("%s has not run yet: %s"
                    .formatted(suite.name(), requireNonNullElse(status.message(), "the operator has not seen it")));
        }
        Map<Trial, List<RunStatus>> tries = new HashMap<>();
        Map<String, String> namesThen = new HashMap<>();
        for (ClaudeRun run : runs) {
            Trial.of(run, execution.number()).ifPresent(trial -> {
                tries.computeIfAbsent(trial, _ -> new ArrayList<>()).add(run.status());
                namesThen.put(
                        trial.caseKey(),
                        requireNonNull(run.getSpec().origin().suite()).caseName());
            });
        }
        List<String> keys = execution.keys();
        List<CaseScore> cases = IntStream.range(0, keys.size())
                .mapToObj(index -> {
                    // After an edit that no execution has followed yet, the spec's cases are no longer those of the
                    // marks.
                    String name = execution.generation() == suite.generation()
                            ? suite.readableSpec().cases().get(index).name()
                            : namesThen.getOrDefault(keys.get(index), keys.get(index));
                    List<Square> squares = status.cells().stream()
                            .map(cell -> square(cell, keys, index, tries, !status.underWay()))
                            .toList();
                    return new CaseScore(
                            name,
                            squares.stream()
                                            .flatMap(square -> Stream.ofNullable(square.passRate))
                                            .distinct()
                                            .count()
                                    > 1,
                            squares);
                })
                .toList();
        List<CellScore> cells = IntStream.range(0, status.cells().size())
                .mapToObj(index -> cell(
                        status.cells().get(index),
                        cases.stream().map(one -> one.cells.get(index)).toList()))
                .toList();
        return new SuiteScores(
                suite.namespace(),
                suite.name(),
                status.phase(),
                status.reason(),
                status.message(),
                execution.commit(),
                status.passed(),
                status.failed(),
                status.errors(),
                status.total(),
                status.costUSD(),
                cells,
                cases);
    }

    private static Square square(
            CellStatus cell, List<String> keys, int index, Map<Trial, List<RunStatus>> tries, boolean ended) {
        int repeats = cell.results().length() / keys.size();
        String marks = cell.results().substring(index * repeats, (index + 1) * repeats);
        return new Square(
                Scoreboard.Tally.of(marks, ended).passRate(),
                IntStream.range(0, repeats)
                        .mapToObj(repeat -> repeat(
                                new Mark(marks.charAt(repeat)),
                                tries.getOrDefault(new Trial(keys.get(index), cell.cell(), repeat), List.of()),
                                ended))
                        .toList());
    }

    private static Repeat repeat(Mark mark, List<RunStatus> tries, boolean ended) {
        Outcome outcome = mark.equals(Mark.PASSED)
                ? Outcome.passed
                : mark.equals(Mark.FAILED)
                        ? Outcome.failed
                        : mark.equals(Mark.UNTRIED) && !ended ? Outcome.pending : Outcome.error;
        if (tries.isEmpty()) {
            return new Repeat(outcome, null, null, null, 0, 0);
        }
        RunStatus last = Trial.outcome(tries).orElseThrow();
        return new Repeat(
                outcome,
                last.name(),
                last.reason(),
                last.message(),
                tries.stream()
                        .mapToLong(run -> requireNonNullElse(run.workedSeconds(), 0L))
                        .sum(),
                tries.stream()
                        .mapToLong(run -> run.report().progress().retry().waitedSeconds())
                        .sum());
    }

    private static CellScore cell(CellStatus cell, List<Square> squares) {
        // Repeats of one case are not independent, so they do not narrow the interval.
        long scoredCases =
                squares.stream().filter(square -> square.passRate != null).count();
        List<Repeat> repeats =
                squares.stream().flatMap(square -> square.repeats.stream()).toList();
        return new CellScore(
                cell.version(),
                cell.model(),
                cell.passed(),
                cell.failed(),
                cell.errors(),
                cell.passRate(),
                cell.passRate() == null ? null : Interval.of(cell.passRate(), scoredCases),
                cell.costUSD(),
                repeats.stream().mapToLong(Repeat::workedSeconds).sum(),
                repeats.stream().mapToLong(Repeat::waitedSeconds).sum());
    }
}
