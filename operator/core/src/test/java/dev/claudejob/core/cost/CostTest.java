package dev.claudejob.core.cost;

import static org.assertj.core.api.Assertions.assertThat;

import dev.claudejob.core.status.Cost;
import dev.claudejob.core.status.Tokens;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CostTest {
    private final PriceTable prices = new PriceTable(Map.of("team", new Price(1, 2, null, null)));

    @ParameterizedTest
    @CsvSource({
        "claude-opus-4-20250514, 15",
        "claude-opus-4-5-20251101, 5",
        "claude-opus-5-6[1m], 4",
        "us.anthropic.claude-sonnet-4-5-20250929-v1:0, 3",
        "anthropic/claude-haiku-4.5, 1",
        "claude-sonnet-4-6@20260101, 3",
        "team, 1",
        "claude-opus-4-9,",
        "other,"
    })
    void aModelIsKnownByItsIdHoweverThatIsDressed(String model, Double input) {
        assertThat(prices.of(model).map(Price::input).orElse(null)).isEqualTo(input);
    }

    @Test
    void theClisPriceStandsForWhatItReportedAndTheTablesForTheRest() {
        var metered = new Metered(cost(4, 400), cost(1, 50), null);

        assertThat(metered.total().plus(metered.correctionBy(cost(2, 400)))).isEqualTo(cost(3, 450));
        assertThat(metered.total().plus(metered.correctionBy(cost(0.5, 100)))).isEqualTo(cost(4.5, 450));
        assertThat(Metered.inheriting(Cost.NONE).correctionBy(cost(2, 400))).isEqualTo(cost(2, 400));
    }

    private static Cost cost(double usd, long output) {
        return new Cost(usd, new Tokens(0, output, 0, 0));
    }
}
