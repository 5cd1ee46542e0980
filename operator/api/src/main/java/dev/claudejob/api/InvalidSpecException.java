package dev.claudejob.api;

import static java.util.Objects.requireNonNull;

import dev.claudejob.core.BadValueException;
import java.util.function.Function;

/** A field that the CRD admitted cannot be used. The message names the field and the fix. */
public final class InvalidSpecException extends RuntimeException {
    private final String field;
    private final String problemAndFix;

    public InvalidSpecException(String field, String problemAndFix) {
        this.field = field;
        this.problemAndFix = problemAndFix;
    }

    /** The same problem, in a job's spec that stands at another path. */
    public InvalidSpecException under(String path) {
        return new InvalidSpecException(
                field.replaceFirst("^spec", path), problemAndFix.replace("spec.pod", path + ".pod"));
    }

    /** Parses a field's value, and blames the field if that fails. */
    public static <V, T> T parse(String field, V value, Function<V, T> parser) {
        try {
            return parser.apply(value);
        } catch (BadValueException e) {
            throw new InvalidSpecException(field, requireNonNull(e.getMessage()));
        }
    }

    @Override
    public String getMessage() {
        return field + ": " + problemAndFix + ".";
    }
}
