package dev.claudejob.core.supervise.state;

import dev.claudejob.core.Times;
import dev.claudejob.core.status.Reason;
import java.time.Duration;
import java.time.Instant;

/** Time spent waiting, up to a moment. */
public record Waited(Duration onUsageLimits, Duration onOthers, Instant until) {
    Waited through(Instant time, Reason cause) {
        Duration more = Times.elapsed(until, time);
        return cause == Reason.UsageLimit
                ? new Waited(onUsageLimits.plus(more), onOthers, until.plus(more))
                : new Waited(onUsageLimits, onOthers.plus(more), until.plus(more));
    }

    Waited skipTo(Instant time) {
        return new Waited(onUsageLimits, onOthers, Times.later(until, time));
    }

    public Duration total() {
        return onUsageLimits.plus(onOthers);
    }
}
