package dev.claudejob.core.supervise.decide;

import dev.claudejob.core.CliVersion;
import dev.claudejob.core.budget.Budget;
import dev.claudejob.core.status.Cost;
import dev.claudejob.core.status.Reason;
import dev.claudejob.core.stream.ApiError;
import dev.claudejob.core.stream.StreamEvent;
import dev.claudejob.core.stream.StreamEvent.Outcome;
import dev.claudejob.core.supervise.plan.LaunchOrder;
import dev.claudejob.core.supervise.state.Caller;
import dev.claudejob.core.supervise.state.Exit;
import dev.claudejob.core.supervise.state.Fault;
import dev.claudejob.core.supervise.state.RelayEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;

/**
 * A model of the CLI's measured backoff, caps, subagents and resume (docs/cli.md), and of what the relay sees of them,
 * playing against a timeline of faults.
 */
final class ModelCli {
    enum Kind {
        OVERLOAD(529, Reason.Overloaded),
        RATE_LIMIT(429, Reason.RateLimited),
        USAGE_LIMIT(429, Reason.UsageLimit),
        SERVER_ERROR(500, Reason.ServerError),
        NO_CONNECTION(0, Reason.NetworkError),
        BROKEN_REPLY(0, Reason.NetworkError),
        STALL(0, Reason.Hung),
        REVOKED_KEY(401, Reason.AuthenticationFailed),
        TIER_CAP(429, Reason.SpendLimit);

        final int status;
        final Reason cause;

        Kind(int status, Reason cause) {
            this.status = status;
            this.cause = cause;
        }
    }

    static final long STALL_SHOWN_MS = 45_000;
    static final long STALL_CUT_MS = 180_000;

    /**
     * Times are milliseconds from the slot.
     *
     * @param only the one agent that meets it, or null for all
     */
    record Outage(Kind kind, long from, long until, String only) {}

    /** A request and what met it; null for an answer. */
    record Request(long at, String agent, Outage outage) {}

    /** Takes a {@link StreamEvent}, a {@link RelayEvent} or an {@link Exit}. */
    interface Listener {
        void on(Object event);
    }

    private record Due(long at, long number, Runnable step) {}

    /** The last of an agent's turns is its answer, and each other calls a tool. */
    static final class Agent {
        final String id;
        final long[] turnMs;

        /** As a background subagent, or any on an old release. */
        final boolean announcesRetries;

        private int turn;
        private int toolsRun;
        private int capacityTries;
        private int otherTries;
        private long sleptMs;
        private boolean done;

        Agent(String id, long[] turnMs, boolean announcesRetries) {
            this.id = id;
            this.turnMs = turnMs;
            this.announcesRetries = announcesRetries;
        }
    }

    final List<Request> requests = new ArrayList<>();
    final List<LaunchOrder> launches = new ArrayList<>();
    int replayedTools;
    long now;

    private final CliVersion version;
    private final List<Outage> outages;
    private final Agent main;
    private final List<Agent> subagents;
    private final Random random;
    private final Listener listener;
    private final PriorityQueue<Due> agenda =
            new PriorityQueue<>(Comparator.comparingLong(Due::at).thenComparingLong(Due::number));
    private long scheduled;
    private boolean onFallback;
    private long failedSubagents;

    /** @param subagents all are started by the main agent's first turn */
    ModelCli(
            CliVersion version,
            List<Outage> outages,
            Agent main,
            List<Agent> subagents,
            Random random,
            Listener listener) {
        this.version = version;
        this.outages = outages;
        this.main = main;
        this.subagents = subagents;
        this.random = random;
        this.listener = listener;
    }

    /** @param fallback whether it has other credentials, which meet no outage */
    void launch(LaunchOrder order, boolean fallback) {
        launches.add(order);
        onFallback = fallback;
        failedSubagents = 0;
        main.turn = order.resume() ? main.turn : 0;
        subagents.stream()
                .filter(agent -> !agent.done && !order.subagents().contains(agent.id))
                .forEach(agent -> agent.turn = 0);
        tell(300, new StreamEvent.Init(version.toString(), "model", List.of()));
        in(400, () -> begin(main));
    }

    void interrupt() {
        end(Outcome.ABORTED, ApiError.NONE);
    }

    long nextActivity() {
        return agenda.isEmpty() ? Long.MAX_VALUE : agenda.peek().at;
    }

    void step() {
        agenda.remove().step.run();
    }

    /** Whether some agent's latest request has failed, or is stalling. */
    List<Request> unanswered() {
        Map<String, Request> latest = new HashMap<>();
        requests.forEach(request -> latest.put(request.agent, request));
        return latest.values().stream()
                .filter(request -> request.outage != null)
                .toList();
    }

    private void begin(Agent agent) {
        agent.capacityTries = 0;
        agent.otherTries = 0;
        agent.sleptMs = 0;
        request(agent);
    }

    private void request(Agent agent) {
        Outage outage = outages.stream()
                .filter(one -> !onFallback
                        && one.from <= now
                        && now < one.until
                        && (one.only == null || one.only.equals(agent.id)))
                .findFirst()
                .orElse(null);
        requests.add(new Request(now, agent.id, outage));
        var caller = new Caller(agent.id, false);
        Instant triedAt = time(now);
        listener.on(new RelayEvent.Sent(caller));
        if (outage == null) {
            answer(agent, caller);
        } else if (outage.kind == Kind.STALL) {
            tell(STALL_SHOWN_MS, new RelayEvent.Silent(caller, triedAt, triedAt, triedAt.plusMillis(STALL_CUT_MS)));
            in(STALL_CUT_MS, () -> fail(agent, outage, triedAt));
        } else {
            if (outage.kind == Kind.BROKEN_REPLY) {
                tell(20, new RelayEvent.Heard(caller, Duration.ZERO));
            }
            in(50, () -> fail(agent, outage, triedAt));
        }
    }

    private void answer(Agent agent, Caller caller) {
        List<Agent> called =
                agent == main ? subagents.stream().filter(other -> !other.done).toList() : List.of();
        boolean last = called.isEmpty() && agent.turn == agent.turnMs.length - 1;
        long ms = called.isEmpty() ? agent.turnMs[agent.turn] : 200;
        tell(50, new RelayEvent.Heard(caller, Duration.ZERO));
        tell(
                ms / 2,
                new StreamEvent.Reply(
                        "reply" + requests.size(),
                        "model",
                        last ? 0 : Math.max(1, called.size()),
                        called.size(),
                        agent != main));
        tell(ms / 2, new RelayEvent.Closed(caller));
        called.forEach(other -> {
            tell(ms / 2, new StreamEvent.SubagentStarted(other.id, "general-purpose"));
            in(ms, () -> begin(other));
        });
        if (last) {
            in(ms, () -> finish(agent, Outcome.ANSWERED, ApiError.NONE));
        } else if (called.isEmpty()) {
            in(ms, () -> {
                listener.on(new StreamEvent.ToolResult(agent != main));
                replayedTools += agent.turn < agent.toolsRun ? 1 : 0;
                agent.toolsRun = Math.max(agent.toolsRun, ++agent.turn);
                begin(agent);
            });
        }
    }

    private void fail(Agent agent, Outage outage, Instant triedAt) {
        int status = outage.kind.status;
        boolean capacity = status == 429 || status == 529;
        boolean usage = outage.kind == Kind.USAGE_LIMIT;
        int attempt = capacity ? ++agent.capacityTries : ++agent.otherTries;
        var caller = new Caller(agent.id, false);
        Fault fault = outage.kind == Kind.STALL
                ? Fault.stalledSince(triedAt)
                : new Fault(outage.kind.cause, status, usage ? time(outage.until) : null, false, "words");
        long untilReset = usage ? Math.max(1, outage.until - now) : 0;
        listener.on(new RelayEvent.Failed(
                caller, fault, triedAt, agent.capacityTries + agent.otherTries, Duration.ofMillis(untilReset)));
        // The relay holds the failure back until the supervisor has acted on it.
        in(1, () -> {
            listener.on(new RelayEvent.Closed(caller));
            var error = new ApiError(status, "", "", "", "", ApiError.Rejection.NONE, "");
            long cap = cap(Budget.MAX_WAIT);
            if (capacity
                    ? agent.sleptMs >= cap || untilReset > cap(Budget.MAX_USAGE_LIMIT_WAIT)
                    : attempt > number(Budget.MAX_RETRIES)) {
                finish(agent, Outcome.API_ERROR, error);
                return;
            }
            long backoff = (long) (Math.min(500L << Math.min(attempt - 1, 20), capacity ? 300_000 : 32_000)
                    * (1 + random.nextDouble() / 4));
            long sleep = Math.min(
                    usage ? Math.min(untilReset, 21_600_000) : backoff,
                    capacity ? cap - agent.sleptMs : Long.MAX_VALUE);
            agent.sleptMs += capacity ? sleep : 0;
            // Only the main agent repeats its line, and no run is long enough to hear more of them than these.
            for (long slept = 0;
                    agent.announcesRetries && slept < Math.min(sleep, agent == main ? 2_000_000 : 1);
                    slept += 30_000) {
                tell(slept, new StreamEvent.Retry(error, attempt, Duration.ofMillis(sleep - slept), agent.id));
            }
            in(sleep, () -> request(agent));
        });
    }

    private void finish(Agent agent, Outcome outcome, ApiError error) {
        if (agent == main) {
            end(outcome, error);
            return;
        }
        agent.done = true;
        failedSubagents += outcome == Outcome.ANSWERED ? 0 : 1;
        listener.on(new StreamEvent.TaskEnded(agent.id));
        if (subagents.stream().allMatch(other -> other.done)) {
            listener.on(new StreamEvent.ToolResult(false));
            begin(main);
        }
    }

    private void end(Outcome outcome, ApiError error) {
        agenda.clear();
        subagents.stream().filter(agent -> !agent.done).forEach(agent -> tell(10, new StreamEvent.TaskEnded(agent.id)));
        tell(30, new StreamEvent.Result(outcome, "text", false, error, Cost.NONE, List.of(), failedSubagents));
        tell(50, new Exit(0, false, ""));
    }

    private void tell(long ms, Object event) {
        in(ms, () -> listener.on(event));
    }

    private void in(long ms, Runnable step) {
        agenda.add(new Due(now + ms, scheduled++, step));
    }

    private long cap(String name) {
        return version.hasWaitCaps() && number(name) > 0 ? number(name) : Long.MAX_VALUE;
    }

    private long number(String name) {
        return Long.parseLong(launches.getLast().variables().get(name));
    }

    static Instant time(long ms) {
        return TestPlans.START.plusMillis(ms);
    }
}
