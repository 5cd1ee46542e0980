package dev.claudejob.controller.suite;

import dev.claudejob.api.run.ClaudeRun;
import dev.claudejob.api.suite.ClaudeSuite;
import dev.claudejob.api.suite.SuiteOrigin;
import dev.claudejob.api.suite.ValidSuite;
import dev.claudejob.controller.owner.OwnedRuns;
import java.util.List;
import java.util.stream.Stream;

/** All that a decision about a valid suite may look at. */
record SuiteSnapshot(ClaudeSuite suite, ValidSuite valid, OwnedRuns owned) {
    /** Oldest first. */
    List<ClaudeRun> runs() {
        return owned.runs();
    }

    SuiteSnapshot plus(ClaudeRun run) {
        return new SuiteSnapshot(suite, valid, owned.plus(run));
    }

    /** The latest that any of these runs belongs to; 0 if there are none. */
    static long lastExecution(List<ClaudeRun> runs) {
        return runs.stream()
                .flatMap(run -> Stream.ofNullable(run.getSpec().origin().suite()))
                .mapToLong(SuiteOrigin::execution)
                .max()
                .orElse(0);
    }
}
