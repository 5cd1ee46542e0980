package dev.claudejob.controller.job;

import dev.claudejob.api.ClaudeJob;
import dev.claudejob.api.ClaudeRun;
import dev.claudejob.api.ContentHash;
import dev.claudejob.api.InvalidSpecException;
import dev.claudejob.api.RunOrder;
import dev.claudejob.api.ValidJob;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a decision about a job may look at.
 *
 * @param runs the job's runs, oldest first
 * @param valid null if the spec is not
 * @param prompt null if it could not be read
 * @param contentHash set only for a one-off job whose work is known
 * @param problem what a person must mend before the job can do all that it asks for
 */
record JobSnapshot(
        ClaudeJob job,
        List<ClaudeRun> runs,
        @Nullable ValidJob valid,
        @Nullable String prompt,
        @Nullable String contentHash,
        @Nullable Problem problem) {
    record Problem(String reason, String message) {
        static Problem of(InvalidSpecException e) {
            return new Problem("InvalidSpec", e.getMessage());
        }
    }

    JobSnapshot {
        runs = runs.stream().sorted(RunOrder.OLDEST_FIRST).toList();
    }

    static JobSnapshot of(
            ClaudeJob job,
            List<ClaudeRun> runs,
            @Nullable ValidJob valid,
            @Nullable String prompt,
            @Nullable Problem problem) {
        String contentHash =
                valid == null || valid.schedule() != null || prompt == null ? null : ContentHash.of(valid, prompt);
        return new JobSnapshot(job, runs, valid, prompt, contentHash, problem);
    }

    JobSnapshot plus(ClaudeRun run) {
        Stream<ClaudeRun> others = runs.stream().filter(other -> !other.name().equals(run.name()));
        return new JobSnapshot(
                job, Stream.concat(others, Stream.of(run)).toList(), valid, prompt, contentHash, problem);
    }

    JobSnapshot with(Problem newProblem) {
        return new JobSnapshot(job, runs, valid, prompt, contentHash, newProblem);
    }

    long generation() {
        return job.getMetadata().getGeneration();
    }
}
