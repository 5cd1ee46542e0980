package dev.claudejob.api;

/** CEL that several fields share. */
public final class Rules {
    /** Duration fields admit integers only so that this rule can answer a bare number by naming the unit. */
    public static final String DURATION =
            "type(self) == string && self.matches('^(([0-9]+[.]?[0-9]*|[.][0-9]+)(ns|us|µs|ms|s|m|h))+$')";

    public static final String DURATION_FIX = "must be a number with a unit of s, m or h, such as 90m or 1h30m";

    private Rules() {}
}
