package dev.claudejob.core.cost;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Prices the tokens that the CLI has not priced. The built-in prices are those that the CLI itself uses. */
public final class PriceTable {
    /** Input, output and cache reads, then the models. */
    private static final String BUILT_IN = """
            0.1 0.5 0.01 haiku-5-5
            0.8 4   0.08 3-5-haiku
            1   5   0.1  haiku-4-5
            2   10  0.1  sonnet-5-5 sonnet-5-6
            2   10  0.2  sonnet-5
            3   15  0.3  sonnet-4 sonnet-4-0 sonnet-4-5 sonnet-4-6
            4   20  0.2  opus-5-5 opus-5-6
            5   25  0.5  opus-4-5 opus-4-6 opus-4-7 opus-4-8 opus-5
            8   40  0.2  fable-5-2 mythos-5-2
            10  50  0.25 fable-5-1 mythos-5-1
            10  50  1    fable-5 mythos-5
            15  75  1.5  opus-4 opus-4-0 opus-4-1
            """;

    /** A gateway may put its provider before an id, and an id may end in a date or a size of context. */
    private static final Pattern ID = Pattern.compile("(?:.*[./])?(claude-.+?)(?:[-@]\\d{8}.*|-v\\d.*|\\[.*)?");

    private final Map<String, Price> prices = new HashMap<>();

    public PriceTable(Map<String, Price> more) {
        BUILT_IN.lines().map(line -> List.of(line.split(" +"))).forEach(row -> {
            var price = new Price(
                    Double.parseDouble(row.get(0)), Double.parseDouble(row.get(1)), Double.valueOf(row.get(2)), null);
            row.stream().skip(3).forEach(model -> prices.put("claude-" + model, price));
        });
        prices.putAll(more);
    }

    public Optional<Price> of(String model) {
        Matcher id = ID.matcher(model);
        return Optional.ofNullable(prices.get(model))
                .or(() -> Optional.ofNullable(
                        id.matches() ? prices.get(id.group(1).replace('.', '-')) : null));
    }

    /** For an unknown model, so that a cost limit errs on the safe side. */
    public Price highest() {
        return prices.values().stream().reduce(Price::max).orElseThrow();
    }
}
