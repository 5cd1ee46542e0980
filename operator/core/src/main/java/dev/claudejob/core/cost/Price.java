package dev.claudejob.core.cost;

import static java.util.Objects.requireNonNullElse;

import dev.claudejob.core.status.Cost;
import dev.claudejob.core.status.Tokens;
import org.jspecify.annotations.Nullable;

/** US dollars for a million tokens. A cache price that is left out follows from the input's, as it does for most models. */
public record Price(
        double input,
        double output,
        @Nullable Double cacheRead,
        @Nullable Double cacheWrite) {
    private static final double USD_PER_WEB_SEARCH = 0.01;

    /** A cache entry that lasts an hour costs twice the input's price to write, and one of five minutes 1.25 times. */
    private static final double HOUR_OVER_MINUTES = 2 / 1.25;

    public Cost of(Usage usage) {
        Tokens tokens = usage.tokens();
        double written = tokens.cacheCreation() + usage.cachedForAnHour() * (HOUR_OVER_MINUTES - 1);
        double microUSD = tokens.input() * input
                + tokens.output() * output
                + tokens.cacheRead() * perCacheRead()
                + written * perCacheWrite();
        return new Cost(microUSD / 1e6 + usage.webSearches() * USD_PER_WEB_SEARCH, tokens);
    }

    Price max(Price other) {
        return new Price(
                Math.max(input, other.input),
                Math.max(output, other.output),
                Math.max(perCacheRead(), other.perCacheRead()),
                Math.max(perCacheWrite(), other.perCacheWrite()));
    }

    private double perCacheRead() {
        return requireNonNullElse(cacheRead, input / 10);
    }

    private double perCacheWrite() {
        return requireNonNullElse(cacheWrite, input * 1.25);
    }
}
