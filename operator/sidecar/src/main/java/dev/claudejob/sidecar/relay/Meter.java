package dev.claudejob.sidecar.relay;

import static java.util.Objects.requireNonNullElse;

import dev.claudejob.core.Text;
import dev.claudejob.core.cost.Metered;
import dev.claudejob.core.cost.Price;
import dev.claudejob.core.cost.PriceTable;
import dev.claudejob.core.cost.Usage;
import dev.claudejob.core.status.Cost;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Counts the run's money. Each count is saved before its tokens are passed on, so a kill of the sidecar loses none. */
public final class Meter {
    private final PriceTable prices;
    private final double limitUSD;
    private final Consumer<Metered> keeper;
    private Metered total;
    private volatile double surchargeUSD;

    public Meter(PriceTable prices, @Nullable Double limitUSD, Metered total, Consumer<Metered> keeper) {
        this.prices = prices;
        this.limitUSD = requireNonNullElse(limitUSD, Double.POSITIVE_INFINITY);
        this.total = total;
        this.keeper = keeper;
    }

    /** The CLI's own price can only bring the limit nearer, since the agent can forge it. */
    public void correctBy(Cost correction) {
        surchargeUSD = Math.max(0, correction.usd());
    }

    synchronized boolean spent() {
        return Cost.round(total.total().usd() + surchargeUSD) >= limitUSD;
    }

    /** @param models the one that answered and the one that was asked for, of which the first with a price counts */
    synchronized void count(boolean own, List<String> models, Usage before, Usage after) {
        Optional<Price> known =
                models.stream().flatMap(model -> prices.of(model).stream()).findFirst();
        Price price = known.orElseGet(prices::highest);
        Cost more = price.of(after).beyond(price.of(before));
        total = new Metered(
                own ? total.conversation().plus(more) : total.conversation(),
                own ? total.others() : total.others().plus(more),
                known.isPresent() ? total.unknownModel() : Text.excerpt(models.getFirst(), 100));
        keeper.accept(total);
    }
}
