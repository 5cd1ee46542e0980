package dev.claudejob.cli.report;

import static java.util.Objects.requireNonNullElse;

import dev.claudejob.cli.Screen;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The words and tables that the text, Markdown and HTML reports share, and the first two of those. */
final class Tables {
    static final String METHOD =
            "Errors are runs lost to the API or the cluster, and are left out of the pass rate. Intervals are 95% Wilson intervals over the scored cases.";
    static final List<String> CELL_COLUMNS =
            List.of("Cell", "Pass rate", "Interval", "Passed", "Failed", "Errors", "Cost", "Worked", "Waited");
    private static final Pattern MARKDOWN_SYNTAX = Pattern.compile("[\\\\`*_\\[\\]<>|&~#!$@:]|(?<=www)\\.");

    private Tables() {}

    static String headline(SuiteScores scores) {
        return "%s/%s: %d passed, %d failed and %d errors of %d; cost %s%s"
                .formatted(
                        scores.phase(),
                        scores.reason(),
                        scores.passed(),
                        scores.failed(),
                        scores.errors(),
                        scores.total(),
                        Screen.cost(scores.costUSD()),
                        scores.commit() == null ? "" : "; commit " + scores.commit());
    }

    static List<String> cellRow(SuiteScores.CellScore cell) {
        return List.of(
                cell.label(),
                cell.passRate() == null ? "-" : percent(cell.passRate()),
                cell.interval() == null
                        ? "-"
                        : percent(cell.interval().low()) + " to "
                                + percent(cell.interval().high()),
                Long.toString(cell.passed()),
                Long.toString(cell.failed()),
                Long.toString(cell.errors()),
                Screen.cost(cell.costUSD()),
                Screen.seconds(cell.workedSeconds()),
                Screen.seconds(cell.waitedSeconds()));
    }

    static String text(SuiteScores scores) {
        return render(scores, "ClaudeSuite ", "", Screen::oneLine, Screen::table);
    }

    static String markdown(SuiteScores scores) {
        return render(scores, "# ", "## ", Tables::escape, rows -> {
            List<String> lines = new ArrayList<>(rows.stream()
                    .map(row -> row.stream().map(Tables::escape).collect(Collectors.joining(" | ", "| ", " |")))
                    .toList());
            lines.add(1, "|---".repeat(rows.getFirst().size()) + "|");
            return String.join("\n", lines) + "\n";
        });
    }

    private static String render(
            SuiteScores scores,
            String title,
            String heading,
            UnaryOperator<String> escape,
            Function<List<List<String>>, String> table) {
        var text = new StringJoiner("\n");
        text.add(title + escape.apply(scores.name()) + "\n")
                .add(headline(scores) + "\n")
                .add(escape.apply(requireNonNullElse(scores.message(), "")) + "\n")
                .add(table.apply(Stream.concat(
                                Stream.of(CELL_COLUMNS), scores.cells().stream().map(Tables::cellRow))
                        .toList()))
                .add(METHOD + "\n");
        Map<String, Predicate<SuiteScores.CaseScore>> sections = new LinkedHashMap<>();
        sections.put("Cases that differ between cells", SuiteScores.CaseScore::differs);
        sections.put(
                "Other cases with a failure or an error",
                one -> !one.differs()
                        && one.cells().stream()
                                .anyMatch(square -> square.count(SuiteScores.Outcome.failed)
                                                + square.count(SuiteScores.Outcome.error)
                                        > 0));
        sections.forEach((name, belongs) -> {
            List<List<String>> rows = new ArrayList<>();
            rows.add(Stream.concat(Stream.of("Case"), scores.cells().stream().map(SuiteScores.CellScore::label))
                    .toList());
            scores.cases().stream()
                    .filter(belongs)
                    .forEach(one -> rows.add(Stream.concat(
                                    Stream.of(one.name()), one.cells().stream().map(SuiteScores.Square::summary))
                            .toList()));
            text.add("%s%s: %d\n".formatted(heading, name, rows.size() - 1));
            if (rows.size() > 1) {
                text.add(table.apply(rows));
            }
        });
        return text.toString();
    }

    /** A backslash does not stop GitHub from taking @name for a mention. */
    private static String escape(String text) {
        return MARKDOWN_SYNTAX
                .matcher(Screen.oneLine(text))
                .replaceAll("\\\\$0")
                .replace("@", "@\u200b");
    }

    private static String percent(double rate) {
        return String.format(Locale.ROOT, "%.1f%%", rate * 100);
    }
}
