package dev.claudejob.controller.cluster;

import dev.claudejob.core.status.Report;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The state lines of one pod's sidecar. */
public interface PodLog {
    @Nullable
    Report newest();

    /** When the log last gave anything, or else when it was opened. */
    Instant heardAt();

    /** The status with which the log was last refused; 0 if it was not. */
    int refusal();

    /** Keeps listening to a running sidecar. */
    void follow();

    /** Reads an ended pod's log, which has the whole last line where the termination message has a short form. */
    void readToEnd();

    void close();
}
