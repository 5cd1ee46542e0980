package dev.claudejob.controller;

import java.time.Instant;
import java.util.Optional;

/** Brings one resource up to date. */
public interface ResourceReconciler<R> {
    /** @return when to look again though nothing has changed */
    Optional<Instant> reconcile(R resource, Instant now);
}
