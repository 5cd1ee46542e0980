package dev.claudejob.core;

import java.util.Comparator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An exact release of the CLI, and what that release can do. docs/cli.md has the measurements. */
public record CliVersion(int major, int minor, int patch) implements Comparable<CliVersion> {
    private static final Pattern EXACT = Pattern.compile("v?(\\d{1,6})\\.(\\d{1,6})\\.(\\d{1,6})");
    private static final Comparator<CliVersion> ORDER = Comparator.comparingInt(CliVersion::major)
            .thenComparingInt(CliVersion::minor)
            .thenComparingInt(CliVersion::patch);

    public static CliVersion parse(String text) {
        Matcher parts = EXACT.matcher(text);
        if (!parts.matches()) {
            throw new BadValueException(text, "is not an exact version; pin one such as 2.1.301");
        }
        var version = new CliVersion(
                Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)), Integer.parseInt(parts.group(3)));
        if (!version.atLeast(199)) {
            throw new BadValueException(text, "has no usable retry watchdog; pin 2.1.199 or later");
        }
        return version;
    }

    public boolean hasWaitCaps() {
        return atLeast(301);
    }

    /** Whether a resumed process reports the whole conversation's cost rather than its own. */
    public boolean reportsCumulativeCost() {
        return atLeast(277);
    }

    private boolean atLeast(int patchOfTwoOne) {
        return compareTo(new CliVersion(2, 1, patchOfTwoOne)) >= 0;
    }

    @Override
    public int compareTo(CliVersion other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return major + "." + minor + "." + patch;
    }
}
