package dev.claudejob.e2e;

import static dev.claudejob.e2e.Scripts.answer;
import static dev.claudejob.e2e.Scripts.usageLimit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.claudejob.api.suite.SuiteStatus;
import dev.claudejob.core.status.Phase;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** 200 cases on two versions and two models, each on the real CLI, through one usage limit. */
@Isolated
class SuiteBench {
    @Test
    void suite() {
        var space = new Space();
        space.script("Case ", List.of(answer("right")));
        space.script("Case case-7.&model=claude-sonnet", List.of(answer("wrong")));
        space.script("Case case-100.", List.of(answer("right")), usageLimit(Duration.ofSeconds(30)));
        Figures.restartOperator();
        Instant start = Instant.now();

        SuiteStatus status = Suite.start(
                        space,
                        """
            {matrix: {versions: [2.1.301, 2.1.358], models: [sonnet, opus]}, parallelism: 10, deadline: {after: 8h, expectedDuration: 5m},
             template: {check: 'grep -x right "$CLAUDEJOB_RESULT_FILE"'}}""",
                        IntStream.range(0, 200).mapToObj(i -> "case-" + i).toArray(String[]::new))
                .ends(Phase.Succeeded, "Completed");

        double minutes = Figures.seconds(start, Instant.now()) / 60;
        assertThat(List.of(status.passed(), status.failed(), status.errors())).containsExactly(798L, 2L, 0L);
        Figures.heading(
                "Runs made", "Minutes", "Operator's peak, MiB", "Operator's CPU, s", "Downloads from the mirror");
        Figures.row(
                status.runCount(),
                minutes,
                Figures.peakMiB(Figures.ofOperator("status")),
                Figures.cpuSeconds(Figures.ofOperator("stat")),
                Cluster.get("/downloads"));
        Figures.clear(space);
    }
}
