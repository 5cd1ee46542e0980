package dev.claudejob.core.cost;

import dev.claudejob.core.status.Cost;
import dev.claudejob.core.status.Tokens;
import org.jspecify.annotations.Nullable;

/**
 * What the relay has counted, at the price table's prices.
 *
 * @param conversation the run's own requests, which the CLI prices too, and all that earlier pods spent
 * @param others those of setup, the check and any client that a tool starts
 * @param unknownModel the latest that the table has no price for
 */
public record Metered(
        Cost conversation, Cost others, @Nullable String unknownModel) {
    public static Metered inheriting(Cost earlier) {
        return new Metered(earlier, Cost.NONE, null);
    }

    public Cost total() {
        return conversation.plus(others);
    }

    /**
     * What must be added to the total for the CLI's own price to stand for the tokens that it has reported. Those of a
     * killed process or a broken reply keep the table's price, and those that never passed the relay are added.
     */
    public Cost correctionBy(Cost reported) {
        double seen = weight(conversation.tokens());
        double share = seen == 0 ? 1 : Math.min(1, weight(reported.tokens()) / seen);
        return new Cost(
                reported.usd() - conversation.usd() * share, reported.tokens().beyond(conversation.tokens()));
    }

    /** In the proportions that most models' prices have. */
    private static double weight(Tokens tokens) {
        return tokens.input() + tokens.output() * 5.0 + tokens.cacheRead() / 10.0 + tokens.cacheCreation() * 1.25;
    }
}
