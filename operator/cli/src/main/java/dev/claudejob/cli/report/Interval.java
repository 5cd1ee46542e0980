package dev.claudejob.cli.report;

/** A 95% Wilson score interval, which unlike the normal one stays honest for few cases and for rates near 0 or 1. */
public record Interval(double low, double high) {
    private static final double Z = 1.959964;

    static Interval of(double rate, long samples) {
        double shrink = Z * Z / samples;
        double centre = (rate + shrink / 2) / (1 + shrink);
        double reach = Z * Math.sqrt(rate * (1 - rate) / samples + shrink / (4.0 * samples)) / (1 + shrink);
        return new Interval(Math.max(0, centre - reach), Math.min(1, centre + reach));
    }
}
