package dev.claudejob.controller.suite;

import dev.claudejob.api.run.ClaudeRun;
import dev.claudejob.api.suite.Trial;
import dev.claudejob.core.status.Phase;
import dev.claudejob.core.status.Reason;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an execution should do now, and what its status says of that.
 *
 * @param start the next trial to give a run
 * @param recheckAt when to look again though no run has changed
 */
record SuiteStep(
        Phase phase,
        Reason reason,
        String message,
        @Nullable Trial start,
        @Nullable Instant recheckAt) {
    static SuiteStep end(Phase phase, Reason reason, String message) {
        return new SuiteStep(phase, reason, message, null, null);
    }

    static SuiteStep pause(Phase phase, Reason reason, String message, @Nullable Instant until) {
        return new SuiteStep(phase, reason, message, null, until);
    }

    static SuiteStep working(List<ClaudeRun> active, @Nullable Trial start, @Nullable Instant recheckAt) {
        String message = active.stream()
                .map(ClaudeRun::status)
                .filter(run -> run.reason().needsPerson())
                .findFirst()
                .map(run -> run.name() + ": " + run.message())
                .orElse("The cases are running.");
        return new SuiteStep(Phase.Running, Reason.Working, message, start, recheckAt);
    }
}
