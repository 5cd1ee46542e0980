package dev.claudejob.controller.suite;

import dev.claudejob.api.run.ClaudeRun;
import dev.claudejob.api.suite.ClaudeSuite;
import dev.claudejob.api.suite.ValidSuite;
import dev.claudejob.controller.owner.OwnedRuns;
import java.util.List;

/**
 * All that a decision about a valid suite may look at.
 *
 * @param runs oldest first
 */
record SuiteSnapshot(ClaudeSuite suite, ValidSuite valid, List<ClaudeRun> runs) {
    SuiteSnapshot plus(ClaudeRun run) {
        return new SuiteSnapshot(suite, valid, OwnedRuns.plus(runs, run));
    }
}
