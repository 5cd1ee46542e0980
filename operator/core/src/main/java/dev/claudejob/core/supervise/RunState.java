package dev.claudejob.core.supervise;

import static java.util.Objects.requireNonNullElse;

import dev.claudejob.core.status.Answer;
import dev.claudejob.core.status.Progress;
import dev.claudejob.core.status.Standing;
import dev.claudejob.core.stream.StreamEvent;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * All that the sidecar knows. Each method gives the state after one thing has happened, and none does I/O, so a
 * saved state and the rest of the stream are enough to carry on after a restart.
 *
 * @param settledAt when it became certain that this pod's CLI will do no more
 */
public record RunState(
        Stage stage,
        Ledger ledger,
        Waits waits,
        boolean podStopping,
        @Nullable Instant settledAt) {
    public static RunState initial(RunPlan plan) {
        Progress earlier = plan.inherited();
        return new RunState(
                new Stage.Preparing(Chore.INSTALL, null, 0),
                Ledger.inheriting(earlier),
                Waits.inheriting(earlier.retry()),
                false,
                null);
    }

    public boolean preparing() {
        return stage instanceof Stage.Preparing;
    }

    /** The number that the check has among this pod's launches, while it should be running. */
    public OptionalLong check() {
        return stage instanceof Stage.Checking && !podStopping
                ? OptionalLong.of(ledger.launches() + 1)
                : OptionalLong.empty();
    }

    public boolean ended() {
        return stage instanceof Stage.Ended;
    }

    @Nullable
    Answer answer() {
        return switch (stage) {
            case Stage.Checking checking -> checking.answer();
            case Stage.Ended ended -> ended.answer();
            default -> null;
        };
    }

    /** The process that should be running, if any. */
    public Optional<LaunchOrder> order() {
        return stage instanceof Stage.Live(Launch launch) ? Optional.of(launch.order()) : Optional.empty();
    }

    /** Whether that process should be stopping. */
    public boolean interrupting() {
        return stage instanceof Stage.Live(Launch launch) && launch.stop() != null;
    }

    public RunState afterChoreBegan(Chore chore) {
        return preparing() ? with(new Stage.Preparing(chore, null, 0)) : this;
    }

    public RunState afterChoreFailed(String trouble) {
        return stage instanceof Stage.Preparing before
                ? with(new Stage.Preparing(before.chore(), trouble, before.failures() + 1))
                : this;
    }

    public RunState afterCheckout(String commit) {
        return with(ledger.at(commit));
    }

    public RunState afterChores() {
        return preparing() ? with(new Stage.Resting(true)) : this;
    }

    public RunState afterCheck(RunPlan plan, Exit exit, Instant at) {
        return stage instanceof Stage.Checking checking
                ? endedWith(CheckRules.verdict(plan, exit), checking.answer(), at)
                : this;
    }

    public RunState afterLine(RunPlan plan, StreamEvent event, Instant at) {
        return stage instanceof Stage.Live(Launch launch) ? StreamRules.apply(plan, this, launch, event, at) : this;
    }

    /** Call only once the process's whole stream has been read. */
    public RunState afterExit(RunPlan plan, Exit exit, Instant at) {
        return stage instanceof Stage.Live(Launch launch) ? ExitRules.apply(plan, this, launch, exit, at) : this;
    }

    /** The launcher has been told to terminate, and signals the CLI itself. */
    public RunState afterPodStopping(Instant at) {
        Stage next = stage instanceof Stage.Live(Launch launch) && launch.stop() == null
                ? new Stage.Live(launch.stopped(Stop.Why.POD_STOPPING, null, at))
                : stage;
        return new RunState(next, ledger, waits, true, settledAt);
    }

    public RunState afterLauncherExit(Instant at) {
        return new RunState(stage, ledger, waits, true, requireNonNullElse(settledAt, at));
    }

    public RunState after(RunPlan plan, Action action, Instant at) {
        return switch (action) {
            case Action.Wait() -> this;
            case Action.AssumeExit() -> afterExit(plan, new Exit(0, false, ""), at);
            case Action.End(Standing verdict) -> endedWith(verdict, answer(), at);
            case Action.Interrupt(Stop.Why why, Standing verdict) ->
                stage instanceof Stage.Live(Launch launch)
                        ? with(new Stage.Live(launch.stopped(why, verdict, at)))
                        : this;
            case Action.Start(LaunchOrder order) -> {
                boolean newAttempt = stage instanceof Stage.Resting(boolean counts) && counts;
                boolean costContinues = order.resume() && plan.cli().version().reportsCumulativeCost();
                yield with(new Stage.Live(Launch.of(order, at)))
                        .with(ledger.launched(newAttempt, costContinues))
                        .with(waits.relaunched(order.mode(), at));
            }
        };
    }

    RunState endedWith(Standing verdict, @Nullable Answer answer, Instant at) {
        return ended() ? this : new RunState(new Stage.Ended(verdict, answer), ledger, waits, podStopping, at);
    }

    RunState with(Stage newStage) {
        return new RunState(newStage, ledger, waits, podStopping, settledAt);
    }

    RunState with(Launch launch) {
        return with(new Stage.Live(launch));
    }

    RunState with(Ledger newLedger) {
        return new RunState(stage, newLedger, waits, podStopping, settledAt);
    }

    RunState with(Waits newWaits) {
        return new RunState(stage, ledger, newWaits, podStopping, settledAt);
    }
}
