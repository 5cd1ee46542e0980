package dev.claudejob.controller.job;

import dev.claudejob.api.job.ClaudeJob;
import dev.claudejob.api.job.ValidJob;
import dev.claudejob.api.run.ClaudeRun;
import dev.claudejob.controller.owner.OwnedRuns;
import dev.claudejob.controller.owner.Problem;
import dev.claudejob.core.schedule.DeadlineRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a decision about a job may look at.
 *
 * @param valid null if the spec is not
 * @param work null if the job has no prompt to run
 */
record JobSnapshot(
        ClaudeJob job,
        OwnedRuns owned,
        @Nullable ValidJob valid,
        @Nullable Work work,
        Links links,
        @Nullable Problem problem) {
    /** @param contentHash set only for a one-off job */
    record Work(@Nullable String contentHash) {}

    /**
     * What other jobs have to do with this one.
     *
     * @param deadline null until the job that it depends on exists
     */
    record Links(@Nullable DeadlineRule deadline, List<String> absentUpstreams, List<String> downstream) {
        static final Links UNKNOWN = new Links(null, List.of(), List.of());
    }

    @Nullable
    String contentHash() {
        return work == null ? null : work.contentHash;
    }

    JobSnapshot plus(ClaudeRun run) {
        return new JobSnapshot(job, owned.plus(run), valid, work, links, problem);
    }

    JobSnapshot with(Problem newProblem) {
        return new JobSnapshot(job, owned, valid, work, links, newProblem);
    }

    long generation() {
        return job.generation();
    }
}
