package dev.claudejob.core.supervise.plan;

/** The paths and names on which the operator, which builds the pod, and the sidecar agree. */
public final class PodLayout {
    public static final String ROOT = "/claudejob";

    /** The operator's annotations, projected: {@link #PLAN_FILE} and {@link #PROMPT_FILE}. Sidecar only. */
    public static final String INPUT = ROOT + "/input";

    /** The sidecar's memory across its restarts. Sidecar only. */
    public static final String STATE = ROOT + "/state";

    /** The job's Secret volumes, for masking. Sidecar only. */
    public static final String SECRETS = ROOT + "/secrets";

    /** The CLI and the launcher's commands. Read-only to the agent. */
    public static final String CONTROL = ROOT + "/control";

    /** What the launcher's steps write. The agent can forge all of it. */
    public static final String OUTPUT = ROOT + "/output";

    /** The agent's variables as its launcher found them, in memory. */
    public static final String VARIABLES = ROOT + "/variables";

    /** The Secret of workspace.git. Agent only. */
    public static final String GIT_KEYS = ROOT + "/git";

    /** The volume of transcript.claimName. Sidecar only. */
    public static final String TRANSCRIPTS = ROOT + "/transcripts";

    public static final String HOME = ROOT + "/home";
    public static final String WORKSPACE = "/workspace";
    public static final String PLAN_FILE = "plan";
    public static final String PROMPT_FILE = "prompt";

    /** The agent's container gets copies of Secrets' values under this prefix, which its launcher hands to the sidecar to mask. */
    public static final String SECRET_PREFIX = "CLAUDEJOB_SECRET_";

    private PodLayout() {}
}
