package dev.claudejob.core.supervise;

/** What a pod does before the CLI's first launch, in order. */
public enum Chore {
    INSTALL,
    CLONE,
    SETUP
}
