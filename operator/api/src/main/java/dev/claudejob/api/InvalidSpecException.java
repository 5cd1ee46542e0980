package dev.claudejob.api;

import static java.util.Objects.requireNonNull;

import dev.claudejob.core.BadValueException;
import java.util.function.Function;

/** A field that the CRD admitted cannot be used. The message names the field and the fix. */
public final class InvalidSpecException extends RuntimeException {
    private final String explanation;

    public InvalidSpecException(String field, String problemAndFix) {
        explanation = field + ": " + problemAndFix + ".";
    }

    /** Parses a field's value, and blames the field if that fails. */
    public static <T> T parse(String field, String value, Function<String, T> parser) {
        try {
            return parser.apply(value);
        } catch (BadValueException e) {
            throw new InvalidSpecException(field, requireNonNull(e.getMessage()));
        }
    }

    @Override
    public String getMessage() {
        return explanation;
    }
}
