package dev.claudejob.core.supervise.state;

/**
 * How a process in the agent's container ended.
 *
 * @param oomKilled whether the kernel has killed any process of the container for memory
 * @param stderr masked and short
 */
public record Exit(int code, boolean oomKilled, String stderr) {
    private static final int KILLED = 128 + 9;

    public boolean killedForMemory() {
        return code == KILLED && oomKilled;
    }

    public String describe() {
        return "exit code " + code + (stderr.isEmpty() ? "" : ": " + stderr);
    }
}
