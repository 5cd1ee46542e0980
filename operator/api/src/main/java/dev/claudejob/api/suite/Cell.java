package dev.claudejob.api.suite;

import org.jspecify.annotations.Nullable;

/** @param model null for the CLI's default */
public record Cell(String version, @Nullable String model) {
    public String label() {
        return model == null ? version : version + " " + model;
    }
}
