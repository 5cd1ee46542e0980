package dev.claudejob.core.supervise.decide;

import static java.util.Objects.requireNonNullElse;

import dev.claudejob.core.CliVersion;
import dev.claudejob.core.budget.Budget;
import dev.claudejob.core.status.Cost;
import dev.claudejob.core.status.Reason;
import dev.claudejob.core.stream.ApiError;
import dev.claudejob.core.stream.StreamEvent;
import dev.claudejob.core.stream.StreamEvent.Outcome;
import dev.claudejob.core.supervise.plan.LaunchOrder;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** A model of the CLI's measured backoff, caps and resume (docs/cli.md), playing against a timeline of faults. */
final class ModelCli {
    enum Kind {
        OVERLOAD(529, Reason.Overloaded),
        RATE_LIMIT(429, Reason.RateLimited),
        USAGE_LIMIT(429, Reason.UsageLimit),
        SERVER_ERROR(500, Reason.ServerError),
        NO_CONNECTION(0, Reason.NetworkError),
        BROKEN_REPLY(0, Reason.NetworkError),
        HANG(0, Reason.Hung),
        REVOKED_KEY(401, Reason.AuthenticationFailed),
        TIER_CAP(429, Reason.SpendLimit);

        final int status;
        final Reason cause;

        Kind(int status, Reason cause) {
            this.status = status;
            this.cause = cause;
        }
    }

    /** Times are milliseconds from the slot. */
    record Fault(Kind kind, long from, long until) {}

    /** @param event null for the process's exit */
    record Line(long at, StreamEvent event) {}

    /** A request and what met it; null for an answer. */
    record Request(long at, Fault fault) {}

    final List<Request> requests = new ArrayList<>();
    final ArrayDeque<Line> pending = new ArrayDeque<>();
    int replayedTools;
    long workedMs;

    private final CliVersion version;
    private final boolean oauth;
    private final List<Fault> faults;
    private final long[] turnMs;
    private final Random random;
    private int turn;
    private int toolsRun;
    private long turnsLeft;

    private Map<String, String> variables;
    private long nextRequestAt = Long.MAX_VALUE;
    private int capacityTries;
    private int otherTries;
    private long sleptMs;

    ModelCli(CliVersion version, boolean oauth, List<Fault> faults, long[] turnMs, Random random) {
        this.version = version;
        this.oauth = oauth;
        this.faults = faults;
        this.turnMs = turnMs;
        this.random = random;
    }

    void launch(LaunchOrder order, long now) {
        variables = order.variables();
        turnsLeft = requireNonNullElse(order.turnsLeft(), Long.MAX_VALUE);
        turn = order.resume() ? turn : 0;
        pending.add(new Line(now + 300, new StreamEvent.Init(version.toString(), "model", List.of())));
        newRequest(now + 400);
    }

    void interrupt(long now) {
        pending.clear();
        end(now + 50, Outcome.ABORTED, ApiError.NONE);
    }

    long nextActivity() {
        return pending.isEmpty() ? nextRequestAt : pending.getFirst().at;
    }

    /** Makes the request that is due, which queues the lines that follow from it. */
    void request() {
        long now = nextRequestAt;
        Fault fault = faults.stream()
                .filter(candidate -> candidate.from <= now && now < candidate.until)
                .findFirst()
                .orElse(null);
        requests.add(new Request(now, fault));
        nextRequestAt = Long.MAX_VALUE;
        if (fault == null) {
            answer(now);
        } else if (fault.kind == Kind.BROKEN_REPLY) {
            pending.add(new Line(now + 100, new StreamEvent.Reply("broken" + requests.size(), "model", 0, 0, false)));
            end(now + 200, Outcome.API_ERROR, ApiError.NONE);
        } else if (fault.kind != Kind.HANG) {
            fail(fault, now + 50);
        }
    }

    private void answer(long now) {
        boolean last = turn == turnMs.length - 1;
        long done = now + turnMs[turn];
        pending.add(new Line(
                now + turnMs[turn] / 2,
                new StreamEvent.Reply("reply" + requests.size(), "model", last ? 0 : 1, 0, false)));
        workedMs += turnMs[turn];
        if (last) {
            end(done, Outcome.ANSWERED, ApiError.NONE);
            return;
        }
        pending.add(new Line(done, new StreamEvent.ToolResult(false)));
        replayedTools += turn < toolsRun ? 1 : 0;
        toolsRun = Math.max(toolsRun, ++turn);
        if (--turnsLeft == 0) {
            end(done, Outcome.MAX_TURNS, ApiError.NONE);
        } else {
            newRequest(done);
        }
    }

    private void fail(Fault fault, long now) {
        int status = fault.kind.status;
        boolean capacity = status == 429 || status == 529;
        boolean usage = fault.kind == Kind.USAGE_LIMIT;
        var reset = usage
                ? new ApiError.Rejection(TestPlans.START.plusMillis(fault.until), false)
                : ApiError.Rejection.NONE;
        if (usage && oauth) {
            pending.add(new Line(now, new StreamEvent.Quota(reset)));
        }
        int attempt = capacity ? ++capacityTries : ++otherTries;
        long sleep = usage
                ? Math.clamp(fault.until - now, 1, 21_600_000)
                : (long) (Math.min(500L << Math.min(attempt - 1, 20), capacity ? 300_000 : 32_000)
                        * (1 + random.nextDouble() / 4));
        long cap = cap(Budget.MAX_WAIT);
        boolean givesUp = (capacity && number(Budget.WATCHDOG) == 1)
                ? sleptMs >= cap || (usage && fault.until - now > cap(Budget.MAX_USAGE_LIMIT_WAIT))
                : attempt > number(Budget.MAX_RETRIES);
        if (givesUp) {
            end(
                    now,
                    Outcome.API_ERROR,
                    new ApiError(
                            status,
                            "",
                            "",
                            fault.kind == Kind.TIER_CAP ? "enforced_spend_limit_reached" : "",
                            "",
                            ApiError.Rejection.NONE,
                            ""));
            return;
        }
        boolean cut = capacity && sleep > cap - sleptMs;
        sleep = cut ? cap - sleptMs : sleep;
        sleptMs += capacity ? sleep : 0;
        var error = new ApiError(
                status, "", "", "", "", version.labelsUsageWaits() && !cut ? reset : ApiError.Rejection.NONE, "");
        // No run is long enough to hear more heartbeats than these.
        for (long slept = 0; slept < Math.min(sleep, 2_000_000); slept += 30_000) {
            pending.add(new Line(
                    now + slept, new StreamEvent.Retry(error, attempt, Duration.ofMillis(sleep - slept), false)));
        }
        nextRequestAt = now + sleep;
    }

    private void newRequest(long at) {
        nextRequestAt = at;
        capacityTries = 0;
        otherTries = 0;
        sleptMs = 0;
    }

    private void end(long at, Outcome outcome, ApiError error) {
        nextRequestAt = Long.MAX_VALUE;
        pending.add(new Line(at, new StreamEvent.Result(outcome, "text", false, error, Cost.NONE, List.of(), 0)));
        pending.add(new Line(at + 20, null));
    }

    private long cap(String name) {
        return version.hasWaitCaps() && number(name) > 0 ? number(name) : Long.MAX_VALUE;
    }

    private long number(String name) {
        return Long.parseLong(variables.get(name));
    }
}
