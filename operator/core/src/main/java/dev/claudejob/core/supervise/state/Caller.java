package dev.claudejob.core.supervise.state;

/**
 * Who made a request of the run's conversation.
 *
 * @param agent a subagent's id, or empty for the main agent
 * @param aside whether it is no turn of that agent but a task beside it, such as summing up a web page
 */
public record Caller(String agent, boolean aside) {
    public static final Caller MAIN = new Caller("", false);

    /** Stands for whoever met a failure of which only the CLI has told. */
    public static final Caller UNSEEN = new Caller("?", true);
}
