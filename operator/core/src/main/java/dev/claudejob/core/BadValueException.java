package dev.claudejob.core;

/** A value that a user typed cannot be used. The message gives the fix; the caller adds the field's name. */
public final class BadValueException extends RuntimeException {
    public BadValueException(String value, String problemAndFix) {
        super('"' + Text.excerpt(value, 80) + "\" " + problemAndFix);
    }
}
