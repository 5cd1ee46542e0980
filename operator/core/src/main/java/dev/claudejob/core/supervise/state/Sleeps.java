package dev.claudejob.core.supervise.state;

import dev.claudejob.core.stream.StreamEvent;
import java.util.ArrayList;
import java.util.List;

/** The sleeps that the CLI announced lately, to tell a new retry from a repeat of one. */
public record Sleeps(List<Sleep> recent) {
    static final Sleeps NONE = new Sleeps(List.of());

    private static final long HEARTBEAT_MS = 30_000;
    private static final long TOLERANCE_MS = 100;
    private static final int REMEMBERED = 16;

    public record Sleep(long attempt, long delayMs, boolean fromSubagent) {}

    /** The attempt alone does not tell: a key helper repeats its last attempt number for real retries. */
    public boolean repeatedBy(StreamEvent.Retry retry) {
        long delayMs = retry.delay().toMillis();
        boolean heartbeat = !retry.fromSubagent()
                && recent.stream()
                        .anyMatch(sleep ->
                                sleep.attempt == retry.attempt() && near(sleep.delayMs - HEARTBEAT_MS, delayMs));
        // A foreground subagent's usage wait is announced twice, once as its own and once at the top level.
        boolean twin = !recent.isEmpty()
                && recent.getFirst().fromSubagent != retry.fromSubagent()
                && recent.getFirst().attempt == retry.attempt()
                && retry.error().status() == 429
                && near(recent.getFirst().delayMs, delayMs);
        return heartbeat || twin;
    }

    Sleeps plus(StreamEvent.Retry retry) {
        var sleep = new Sleep(retry.attempt(), retry.delay().toMillis(), retry.fromSubagent());
        // The main agent's new sleep supersedes its sleeps of other attempts, which a later request could resemble.
        List<Sleep> kept = new ArrayList<>(recent);
        kept.removeIf(old -> old.attempt != sleep.attempt && !old.fromSubagent && !sleep.fromSubagent);
        kept.addFirst(sleep);
        return new Sleeps(List.copyOf(kept.subList(0, Math.min(kept.size(), REMEMBERED))));
    }

    private static boolean near(long aMs, long bMs) {
        return Math.abs(aMs - bMs) <= TOLERANCE_MS;
    }
}
