package dev.claudejob.controller.suite;

import dev.claudejob.api.job.ContentHash;
import dev.claudejob.api.job.JobSpec;
import dev.claudejob.api.job.ValidJob;
import dev.claudejob.api.run.ClaudeRun;
import dev.claudejob.api.run.RunSpec;
import dev.claudejob.api.suite.ClaudeSuite;
import dev.claudejob.api.suite.Execution;
import dev.claudejob.api.suite.SuiteOrigin;
import dev.claudejob.api.suite.Trial;
import dev.claudejob.api.suite.ValidSuite;
import dev.claudejob.controller.owner.OwnedRuns;
import dev.claudejob.core.Times;
import dev.claudejob.core.budget.Window;
import java.time.Instant;

/** Describes the ordinary ClaudeRun that serves a trial. */
final class SuiteRuns {
    private SuiteRuns() {}

    static ClaudeRun next(SuiteSnapshot snapshot, ExecutionProgress progress, Trial trial, Instant now) {
        ClaudeSuite suite = snapshot.suite();
        ValidSuite.Case one = snapshot.valid().caseOf(trial);
        Execution execution = progress.execution();
        Window window = progress.window();
        JobSpec work = snapshot.valid().work(trial, window);
        long number = OwnedRuns.count(snapshot.runs(), suite.status()) + 1;
        var place = new SuiteOrigin(
                execution.number(),
                one.spec().name(),
                trial.caseKey(),
                trial.repeat(),
                snapshot.valid().caseTimeout(window).toSeconds(),
                execution.commit());
        var origin = new RunSpec.Origin(
                RunSpec.Trigger.Suite,
                number,
                suite.generation(),
                ContentHash.of(ValidJob.of(work), one.prompt()),
                null,
                place);
        return OwnedRuns.describe(
                suite, new RunSpec(work, null, origin, Times.wholeSeconds(now), execution.deadline(), null));
    }
}
