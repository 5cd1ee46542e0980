package dev.claudejob.core.status;

/** Constants are spelled as in the API. */
public enum Phase {
    Pending,
    Running,
    Waiting,
    Succeeded,
    Failed,
    Skipped;

    public boolean finished() {
        return this == Succeeded || this == Failed || this == Skipped;
    }
}
