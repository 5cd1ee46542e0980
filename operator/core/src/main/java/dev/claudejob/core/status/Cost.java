package dev.claudejob.core.status;

/** Money, and the tokens that it paid for. */
public record Cost(double usd, Tokens tokens) {
    public static final Cost NONE = new Cost(0, Tokens.NONE);

    /** Rounded, so that sums do not show binary noise or slip under a limit by it. */
    public Cost {
        usd = round(usd);
    }

    public static double round(double usd) {
        return Math.round(usd * 1e6) / 1e6;
    }

    public Cost plus(Cost other) {
        return new Cost(usd + other.usd, tokens.plus(other.tokens));
    }

    public Cost beyond(Cost other) {
        return new Cost(Math.max(0, usd - other.usd), tokens.beyond(other.tokens));
    }
}
