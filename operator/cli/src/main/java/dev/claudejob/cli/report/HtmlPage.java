package dev.claudejob.cli.report;

import static java.util.Objects.requireNonNullElse;

import com.github.mustachejava.DefaultMustacheFactory;
import dev.claudejob.cli.Screen;
import java.io.StringWriter;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One self-contained page with no script. The template escapes every value. */
final class HtmlPage {
    private HtmlPage() {}

    static String render(SuiteScores scores) {
        var page = new StringWriter();
        new DefaultMustacheFactory()
                .compile("report.html.mustache")
                .execute(
                        page,
                        Map.of(
                                "scores",
                                scores,
                                "headline",
                                Tables.headline(scores),
                                "method",
                                Tables.METHOD,
                                "columns",
                                Tables.CELL_COLUMNS,
                                "cells",
                                scores.cells().stream().map(HtmlPage::cell).toList(),
                                "differing",
                                scores.cases().stream()
                                        .filter(SuiteScores.CaseScore::differs)
                                        .count(),
                                "rows",
                                scores.cases().stream()
                                        .sorted(Comparator.comparing(one -> !one.differs()))
                                        .map(one -> Map.of(
                                                "name",
                                                Screen.oneLine(one.name()),
                                                "differs",
                                                one.differs(),
                                                "squares",
                                                one.cells().stream()
                                                        .map(HtmlPage::square)
                                                        .toList()))
                                        .toList()));
        return page.toString();
    }

    private static Map<String, Object> cell(SuiteScores.CellScore cell) {
        List<String> row = Tables.cellRow(cell);
        return Map.of(
                "label",
                row.getFirst(),
                "figures",
                row.subList(1, row.size()),
                "range",
                Optional.ofNullable(cell.interval()).stream()
                        .map(range -> Map.of(
                                "low",
                                percent(range.low()),
                                "width",
                                percent(range.high() - range.low()),
                                "rate",
                                percent(cell.passRate())))
                        .toList());
    }

    private static Map<String, Object> square(SuiteScores.Square square) {
        String detail = square.repeats().stream()
                .filter(repeat -> repeat.run() != null)
                .map(repeat -> repeat.run() + ": " + repeat.message())
                .collect(Collectors.joining("\n"));
        return Map.of(
                "style",
                square.passRate() == null ? "unscored" : "scored",
                "rate",
                percent(square.passRate()),
                "text",
                square.summary(),
                "detail",
                Screen.plain(detail));
    }

    private static long percent(@Nullable Double rate) {
        return Math.round(requireNonNullElse(rate, 0.0) * 100);
    }
}
