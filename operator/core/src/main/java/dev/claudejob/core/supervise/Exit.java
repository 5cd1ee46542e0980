package dev.claudejob.core.supervise;

/**
 * How a process of the CLI ended.
 *
 * @param oomKilled whether the kernel has killed any process of the container for memory
 * @param stderr masked and short
 */
public record Exit(int code, boolean oomKilled, String stderr) {}
