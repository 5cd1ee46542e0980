package dev.claudejob.core.supervise.decide;

import dev.claudejob.core.Times;
import dev.claudejob.core.budget.Backoff;
import dev.claudejob.core.cost.Metered;
import dev.claudejob.core.status.Reason;
import dev.claudejob.core.supervise.state.Caller;
import dev.claudejob.core.supervise.state.Fault;
import dev.claudejob.core.supervise.state.Launch;
import dev.claudejob.core.supervise.state.Outage;
import dev.claudejob.core.supervise.state.RelayEvent;
import dev.claudejob.core.supervise.state.Requests;
import dev.claudejob.core.supervise.state.RunState;
import dev.claudejob.core.supervise.state.Spending;
import dev.claudejob.core.supervise.state.Stage;
import dev.claudejob.core.supervise.state.Waits;
import java.time.Duration;
import java.time.Instant;

/** What each thing that the relay sees changes. */
final class RelayRules {
    private RelayRules() {}

    static RunState apply(RunState state, RelayEvent event, Instant at) {
        Spending spending = state.totals().spending();
        return switch (event) {
            case RelayEvent.Spent(Metered total) -> state.with(spending.counted(total));
            case RelayEvent.Blocked() -> state.with(spending.afterBlock());
            // What a process meets as it is being stopped says nothing about the API.
            default ->
                state.stage() instanceof Stage.Live(Launch launch) && launch.stop() == null
                        ? witness(state, launch, event, at)
                        : state;
        };
    }

    private static RunState witness(RunState state, Launch launch, RelayEvent event, Instant at) {
        Waits waits = state.waits();
        Requests requests = launch.requests();
        return switch (event) {
            case RelayEvent.Sent(Caller caller) ->
                changed(
                        state,
                        launch.with(requests.sent(caller, at))
                                .with(launch.activity().heard(at)),
                        waits.trying(caller, at).released(other -> outlived(state, other, caller), at),
                        at);
            case RelayEvent.Silent(Caller caller, Instant triedAt, Instant since, Instant cutAt) ->
                changed(
                        state,
                        launch,
                        waits.failed(new Outage.Failure(
                                caller, Fault.stalledSince(since), triedAt, since, cutAt, Outage.Retrier.RELAY)),
                        at);
            case RelayEvent.Heard(Caller caller, Duration pause) -> {
                Launch.Activity activity = launch.activity().heard(at);
                yield changed(
                        state,
                        launch.with(
                                pause.isZero()
                                        ? activity
                                        : activity.workingFrom(Times.earlier(
                                                at, activity.workingSince().plus(pause)))),
                        waits.released(
                                other -> other.equals(caller) || (other.equals(Caller.UNSEEN) && !caller.aside()), at),
                        at);
            }
            case RelayEvent.Failed failed -> failed(state, launch, failed, at);
            case RelayEvent.Closed(Caller caller) ->
                changed(
                        state,
                        launch.with(requests.closed(caller)),
                        caller.aside() ? waits.released(caller::equals, at) : waits,
                        at);
            case RelayEvent.Restarted() -> state.with(launch.with(Requests.NONE));
            case RelayEvent.Spent _, RelayEvent.Blocked _ -> state;
        };
    }

    /** The main agent goes on only when its subagents have ended, but for those that it knows to be in the background. */
    private static boolean outlived(RunState state, Caller waiting, Caller sender) {
        return sender.equals(Caller.MAIN)
                && !waiting.equals(Caller.MAIN)
                && !waiting.aside()
                && !state.subagents().running().containsKey(waiting.agent());
    }

    /** The CLI often does without a task on the side, and answers a bad request itself, as by shortening the conversation. */
    private static RunState failed(RunState state, Launch launch, RelayEvent.Failed failed, Instant at) {
        Fault fault = failed.fault();
        if (failed.caller().aside() || !(fault.boundToAccount() || fault.cause() == Reason.TlsError)) {
            return changed(state, launch, state.waits().released(failed.caller()::equals, at), at);
        }
        // Until the CLI announces its sleep, which a background subagent never does.
        Instant nextTry =
                Times.later(at.plus(failed.retryAfter()), at.plus(Backoff.worstSleep(failed.tries(), fault.status())));
        return changed(
                state,
                launch.with(launch.requests().withUnannounced(launch.requests().unannounced() + 1)),
                state.waits()
                        .failed(new Outage.Failure(
                                failed.caller(), fault, failed.triedAt(), at, nextTry, Outage.Retrier.CLI)),
                at);
    }

    /** No time counts as work or as a hang until every sleep is over. */
    static RunState changed(RunState state, Launch launch, Waits waits, Instant at) {
        if (waits.waiting().equals(state.waits().waiting())) {
            return state.with(launch).with(waits);
        }
        Outage before = state.waits().ongoing();
        Outage after = waits.ongoing();
        // The try that ends an outage was work from its start.
        Instant resumed = after != null
                ? Times.later(at, after.last().nextTry())
                : before == null
                        ? at
                        : Times.earlier(
                                at,
                                Times.later(
                                        before.last().nextTry(),
                                        launch.activity().workingSince()));
        return state.with(launch.with(launch.activity().resumingAt(resumed).heard(at)))
                .with(waits);
    }
}
