package dev.claudejob.controller.run;

import dev.claudejob.api.run.ClaudeRun;
import dev.claudejob.api.run.RunStatus;
import java.time.Instant;

/** Counts what runs do. */
public interface RunMetrics {
    void statusChanged(ClaudeRun before, RunStatus after, Instant now);
}
