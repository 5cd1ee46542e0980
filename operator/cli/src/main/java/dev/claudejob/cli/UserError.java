package dev.claudejob.cli;

/** Ends a command with a message that says what to do instead. */
public final class UserError extends RuntimeException {
    public UserError(String message) {
        super(message);
    }
}
