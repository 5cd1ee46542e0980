package dev.claudejob.api.suite;

import dev.claudejob.api.job.JobSpec;
import dev.claudejob.api.run.ClaudeRun;
import dev.claudejob.api.run.RunStatus;
import dev.claudejob.core.status.Reason;
import java.util.List;
import java.util.Optional;

/**
 * The identity of one result: a one-off job's content, split into the case's part and the cell's, and the repeat.
 *
 * @param repeat counts from 0
 */
public record Trial(String caseKey, Cell cell, int repeat) {
    public static final int KEY_LENGTH = 10;

    /** Empty unless the run belongs to that execution. */
    public static Optional<Trial> of(ClaudeRun run, long execution) {
        JobSpec work = run.getSpec().template();
        return Optional.ofNullable(run.getSpec().origin().suite())
                .filter(origin -> origin.execution() == execution)
                .map(origin -> new Trial(origin.caseKey(), new Cell(work.version(), work.model()), origin.repeat()));
    }

    /** The last of a trial's tries, passing over one that only found the time gone, which would hide why. */
    public static Optional<RunStatus> outcome(List<RunStatus> tries) {
        return tries.stream().reduce((earlier, later) -> later.reason() == Reason.NotEnoughTime ? earlier : later);
    }
}
