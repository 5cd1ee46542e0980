package dev.claudejob.sidecar.relay;

/** A setting of the job's keeps the relay from sending a request. The message names it and the fix. */
public final class Misconfigured extends Exception {
    public Misconfigured(String message) {
        super(message);
    }
}
