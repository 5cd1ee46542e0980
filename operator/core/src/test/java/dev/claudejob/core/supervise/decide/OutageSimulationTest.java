package dev.claudejob.core.supervise.decide;

import static org.assertj.core.api.Assertions.assertThat;

import dev.claudejob.core.budget.Window;
import dev.claudejob.core.status.Phase;
import dev.claudejob.core.status.Reason;
import dev.claudejob.core.status.StatusSummary;
import dev.claudejob.core.supervise.decide.ModelCli.Kind;
import dev.claudejob.core.supervise.plan.LaunchOrder;
import dev.claudejob.core.supervise.plan.RunPlan;
import dev.claudejob.core.supervise.state.Exit;
import dev.claudejob.core.supervise.state.RunState;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Plays random timelines of faults through the supervisor, and checks the promise against the model's own accounts. */
class OutageSimulationTest {
    private static final long TICK_MS = 1000;

    @Test
    void tenThousandOutageTimelines() {
        Map<Reason, Integer> endings = new EnumMap<>(Reason.class);
        for (int seed = 0; seed < 10_000; seed++) {
            endings.merge(play(seed), 1, Integer::sum);
        }

        assertThat(endings.get(Reason.Completed)).isGreaterThan(3000);
        assertThat(endings)
                .containsKeys(Stream.of(Kind.values()).map(kind -> kind.cause).toArray(Reason[]::new));
    }

    private static Reason play(int seed) {
        var random = new Random(new SplittableRandom(seed).nextLong());
        long deadlineMs = random.nextLong(120, 1800) * 1000;
        long expectedMs = (long) (deadlineMs * random.nextDouble(0.1, 0.95));
        int turns = random.nextInt(1, 8);
        long[] turnMs = random.longs(turns, 200, Math.min(50_000, (expectedMs - 8000) / turns))
                .toArray();
        List<ModelCli.Fault> faults = Stream.generate(() -> fault(random, deadlineMs))
                .limit(random.nextInt(1, 6))
                .toList();
        var limits = new RunPlan.Limits(null, null, 1000, null, null, Duration.ofSeconds(40), List.of());
        RunPlan plan = TestPlans.of(
                List.of("2.1.199", "2.1.292", "2.1.301", "2.1.358").get(random.nextInt(4)),
                new Window(at(deadlineMs), Duration.ofMillis(expectedMs)),
                limits);
        var cli = new ModelCli(plan.cli().version(), random.nextBoolean(), faults, turnMs, random);

        RunState state = RunState.initial(plan).afterPreparation();
        long now = 0;
        while (true) {
            while (cli.nextActivity() <= now) {
                ModelCli.Line line = cli.pending.poll();
                if (line == null) {
                    cli.request();
                } else {
                    state = line.event() == null
                            ? Transitions.afterExit(state, plan, new Exit(0, false, ""), at(now))
                            : Transitions.afterLine(state, plan, line.event(), at(now));
                }
            }
            Action action = Supervisor.decide(plan, state, at(now));
            state = Transitions.after(state, plan, action, at(now));
            if (action instanceof Action.Start(LaunchOrder order)) {
                cli.launch(order, now);
            } else if (action instanceof Action.Interrupt) {
                cli.interrupt(now);
            }
            if (state.ended() || now > deadlineMs) {
                break;
            }
            now = Math.min(cli.nextActivity(), now + TICK_MS);
        }

        StatusSummary verdict = Reporter.report(plan, state, at(now)).summary();
        long slackEndMs = Math.min(deadlineMs - Math.max(0, expectedMs - cli.workedMs), deadlineMs - 10_000);
        ModelCli.Request last = cli.requests.getLast();
        String story = "seed %d on %s: %s at %d, slack until %d, deadline %d, last %s"
                .formatted(seed, plan.cli().version(), verdict, now, slackEndMs, deadlineMs, last);
        assertThat(now).as(story).isLessThanOrEqualTo(deadlineMs);
        assertThat(cli.replayedTools).as(story).isZero();
        // A hang shows only after the idle timeout, so it holds the run for that much longer than it lasts.
        boolean allClearInTime = faults.stream()
                .allMatch(
                        fault -> fault.until() + (fault.kind() == Kind.HANG ? 42_000 : 1000) < deadlineMs - expectedMs);
        if (allClearInTime) {
            assertThat(verdict.reason()).as(story).isEqualTo(Reason.Completed);
        }
        if (verdict.phase() != Phase.Succeeded) {
            checkGivingUp(cli, verdict, now, slackEndMs, deadlineMs, story);
        }
        return verdict.reason();
    }

    private static void checkGivingUp(
            ModelCli cli, StatusSummary verdict, long now, long slackEndMs, long deadlineMs, String story) {
        ModelCli.Request last = cli.requests.getLast();
        if (now >= deadlineMs - 5000) {
            return;
        }
        assertThat(last.fault()).as(story).isNotNull();
        Kind kind = last.fault().kind();
        if (verdict.reason().needsPerson()) {
            assertThat(verdict.reason()).as(story).isEqualTo(kind.cause);
            return;
        }
        // The process's own start-up counts as work for the sidecar, and not for the model.
        long toleranceMs = 1000;
        boolean knownToEndTooLate = kind == Kind.USAGE_LIMIT && last.fault().until() > slackEndMs - toleranceMs;
        assertThat(knownToEndTooLate || last.at() >= slackEndMs - toleranceMs)
                .as("gave up with slack left; %s", story)
                .isTrue();

        long firstFailure = last.at();
        for (ModelCli.Request request : cli.requests.reversed()) {
            if (request.fault() == null) {
                break;
            }
            firstFailure = request.at();
        }
        boolean hung = cli.requests.stream()
                .anyMatch(request -> request.fault() != null && request.fault().kind() == Kind.HANG);
        assertThat(now - Math.max(slackEndMs, firstFailure))
                .as("held on; %s", story)
                .isLessThanOrEqualTo(hung ? 160_000 : 60_000);
    }

    private static ModelCli.Fault fault(Random random, long deadlineMs) {
        boolean passing = random.nextInt(4) != 0;
        List<Kind> kinds = Stream.of(Kind.values())
                .filter(candidate -> !passing || !candidate.cause.needsPerson())
                .toList();
        Kind kind = kinds.get(random.nextInt(kinds.size()));
        long from = random.nextInt(3) == 0 ? 0 : random.nextLong(deadlineMs / 4);
        boolean endless = kind.cause.needsPerson() || random.nextInt(8) == 0;
        long length = endless ? 259_200_000 : (long) (Math.pow(random.nextDouble(), 2) * deadlineMs);
        return new ModelCli.Fault(kind, from, (from + length) / 1000 * 1000 + 1000);
    }

    private static Instant at(long ms) {
        return TestPlans.START.plusMillis(ms);
    }
}
