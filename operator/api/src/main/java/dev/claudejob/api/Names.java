package dev.claudejob.api;

/** The API's labels, annotations and other fixed names. */
public final class Names {
    public static final String GROUP = "claudejob.dev";
    public static final String VERSION = "v1alpha1";
    public static final String PREFIX = GROUP + "/";

    public static final String JOB_LABEL = PREFIX + "job";
    public static final String SUITE_LABEL = PREFIX + "suite";
    public static final String LOCK_LABEL = PREFIX + "lock";
    public static final String RUN_LABEL = PREFIX + "run";
    /** A pod's annotation, from which its sidecar reads the prompt. */
    public static final String PROMPT = PREFIX + "prompt";

    public static final String RUN_REQUESTED = PREFIX + "run-requested";
    public static final String RUN_DEADLINE = PREFIX + "run-deadline";

    /** A pod's finalizer until its outcome is in status, and a label by which to watch just those pods. */
    public static final String HOLD = PREFIX + "outcome-pending";

    /** The environment variable in which a suite's run gets its case's name. */
    public static final String CASE_VARIABLE = "CLAUDEJOB_CASE";

    private Names() {}
}
