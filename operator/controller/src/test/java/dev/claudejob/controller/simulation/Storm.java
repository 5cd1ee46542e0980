package dev.claudejob.controller.simulation;

import dev.claudejob.controller.memory.Weather;
import java.time.Duration;
import java.util.List;
import java.util.Random;

/** Weather drawn from a seed. It calms down at the end, so that everything can settle. */
final class Storm extends Weather {
    /** How late a slot can be served while the operator is up. */
    static final Duration WORST_DELAY = Duration.ofSeconds(30);

    private final Random random;
    private final boolean throughJson;
    private final int longestLagMs;
    private final double faultRate;
    boolean over;

    /** Deaths of the operator, after each of which a message may be sent again. */
    int deaths;

    Storm(Random random) {
        this.random = random;
        throughJson = random.nextInt(20) == 0;
        longestLagMs = List.of(5, 100, 2000).get(random.nextInt(3));
        faultRate = List.of(0.0, 0.03, 0.15).get(random.nextInt(3));
    }

    @Override
    public Duration watchLag() {
        return Duration.ofMillis(random.nextInt(longestLagMs));
    }

    @Override
    public Duration queueLag() {
        return Duration.ofMillis(random.nextInt(1, 200));
    }

    @Override
    public Fate ofWrite() {
        if (over || random.nextDouble() >= faultRate) {
            return Fate.SUCCEEDS;
        }
        Fate fate = List.of(Fate.FAILS, Fate.FAILS, Fate.TIMES_OUT, Fate.TIMES_OUT, Fate.KILLS)
                .get(random.nextInt(5));
        deaths += fate == Fate.KILLS ? 1 : 0;
        return fate;
    }

    @Override
    public boolean throughJson() {
        return throughJson;
    }
}
