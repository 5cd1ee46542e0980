package dev.claudejob.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.claudejob.api.suite.ClaudeSuite;
import dev.claudejob.core.Json;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportTest {
    private static final String NAME = "<script>\"a\" | *b* [c](d) @team\u001b[2J\n&";

    /** Two cases, twice each, in two cells. */
    private final SuiteScores scores = SuiteScores.of(
            new KubernetesSerialization()
                    .unmarshal("""
        {"metadata": {"name": "s", "namespace": "n", "generation": 1},
         "spec": {"template": {}, "deadline": {}, "cases": [{"name": %s}, {"name": "steady"}]},
         "status": {"phase": "Failed", "reason": "ErrorsLeft", "message": %s, "passed": 6, "failed": 1, "errors": 1, "total": 8,
           "execution": {"number": 1, "generation": 1, "caseKeys": "aaaaaaaaaabbbbbbbbbb", "completionTime": "2027-01-01T00:00:00Z"},
           "cells": [{"version": "2.1.301", "results": "PFP2", "passed": 2, "failed": 1, "errors": 1, "passRate": 0.6667},
                     {"version": "2.1.358", "results": "PPPP", "passed": 4, "passRate": 1}]}}
        """.formatted(Json.write(NAME), Json.write(NAME)), ClaudeSuite.class),
            List.of());

    @ParameterizedTest
    @CsvSource({"81, 263, 0.2553, 0.3662", "0, 20, 0, 0.1611", "1, 29, 0.0061, 0.1718"})
    void theIntervalIsWilsons(double passed, long samples, double low, double high) {
        Interval interval = Interval.of(passed / samples, samples);

        assertThat(new double[] {interval.low(), interval.high()})
                .containsExactly(new double[] {low, high}, within(0.0001));
    }

    @Test
    void anErrorMakesNoCaseDifferAndRepeatsDoNotNarrowTheInterval() {
        assertThat(scores.cases()).extracting(SuiteScores.CaseScore::differs).containsExactly(true, false);
        assertThat(scores.cells().getLast().interval()).isEqualTo(Interval.of(1, 2));
    }

    @Test
    void aCasesTextStaysTextInEachFormat() throws Exception {
        assertThat(ReportCommand.render(scores, ReportCommand.Form.text))
                .doesNotContain("\u001b")
                .contains("1/2 passed", "1/1 passed, 1 error");
        assertThat(ReportCommand.render(scores, ReportCommand.Form.html))
                .doesNotContain("<script")
                .contains("&lt;script&gt;&quot;a&quot;");
        assertThat(ReportCommand.render(scores, ReportCommand.Form.markdown))
                .contains("| \\<script\\>\"a\" \\| \\*b\\* \\[c\\](d) ")
                .doesNotContain("@team");
        assertThat(Json.read(ReportCommand.render(scores, ReportCommand.Form.json), JsonNode.class)
                        .at("/cases/0/name")
                        .asText())
                .isEqualTo(NAME);
        var junit = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new ByteArrayInputStream(
                        ReportCommand.render(scores, ReportCommand.Form.junit).getBytes(UTF_8)));
        assertThat(Stream.of("testcase", "failure", "error")
                        .map(tag -> junit.getElementsByTagName(tag).getLength()))
                .containsExactly(8, 1, 1);
        assertThat(junit.getElementsByTagName("testcase")
                        .item(0)
                        .getAttributes()
                        .getNamedItem("name")
                        .getNodeValue())
                .startsWith("<script>\"a\" |");
    }
}
