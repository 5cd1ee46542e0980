package dev.claudejob.core.supervise.decide;

import static dev.claudejob.core.supervise.decide.ModelCli.time;
import static org.assertj.core.api.Assertions.assertThat;

import dev.claudejob.core.budget.Window;
import dev.claudejob.core.status.Phase;
import dev.claudejob.core.status.Reason;
import dev.claudejob.core.status.StatusSummary;
import dev.claudejob.core.stream.StreamEvent;
import dev.claudejob.core.supervise.decide.ModelCli.Kind;
import dev.claudejob.core.supervise.decide.ModelCli.Request;
import dev.claudejob.core.supervise.plan.LaunchOrder;
import dev.claudejob.core.supervise.plan.RunPlan;
import dev.claudejob.core.supervise.state.Exit;
import dev.claudejob.core.supervise.state.RelayEvent;
import dev.claudejob.core.supervise.state.RunState;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Plays random timelines of faults through the supervisor, and checks the promise against the model's own accounts. */
class OutageSimulationTest {
    @Test
    void tenThousandOutageTimelines() {
        Map<Reason, Integer> endings = new EnumMap<>(Reason.class);
        int continued = 0;
        int fellBack = 0;
        for (int seed = 0; seed < 10_000; seed++) {
            var timeline = new Timeline(seed);
            endings.merge(timeline.play(), 1, Integer::sum);
            continued += timeline.cli.launches.stream()
                            .anyMatch(order -> !order.subagents().isEmpty())
                    ? 1
                    : 0;
            fellBack += timeline.state.totals().fallback() == null ? 0 : 1;
        }

        assertThat(endings.get(Reason.Completed)).isGreaterThan(3000);
        assertThat(List.of(continued, fellBack)).allMatch(count -> count > 100);
        assertThat(endings)
                .containsKeys(Stream.of(Kind.values()).map(kind -> kind.cause).toArray(Reason[]::new));
    }

    private static final class Timeline {
        private static final long TICK_MS = 1000;
        private static final long LONGEST_TURN_MS = 40_000;

        private final int seed;
        private final Random random;
        private final long deadlineMs;
        private final long expectedMs;
        private final List<ModelCli.Outage> outages;
        private final List<ModelCli.Agent> subagents;
        private final RunPlan plan;
        private final ModelCli cli;
        private final long workMs;
        private RunState state;

        Timeline(int seed) {
            this.seed = seed;
            random = new Random(new SplittableRandom(seed).nextLong());
            deadlineMs = random.nextLong(200, 1800) * 1000;
            expectedMs = (long) (deadlineMs * random.nextDouble(0.1, 0.95));
            subagents = Stream.of("a", "b", "c")
                    .limit(random.nextBoolean() ? 0 : random.nextInt(1, 4))
                    .map(id -> new ModelCli.Agent(id, turns(), random.nextBoolean()))
                    .toList();
            var main = new ModelCli.Agent("", turns(), true);
            workMs = LongStream.of(main.turnMs).sum()
                    + subagents.stream()
                            .mapToLong(agent -> LongStream.of(agent.turnMs).sum())
                            .max()
                            .orElse(0);
            outages = Stream.generate(this::outage).limit(random.nextInt(1, 6)).toList();
            plan = TestPlans.with(
                    TestPlans.of(
                            List.of("2.1.199", "2.1.292", "2.1.301", "2.1.358").get(random.nextInt(4)),
                            new Window(time(deadlineMs), Duration.ofMillis(expectedMs)),
                            new RunPlan.Limits(null, null, 1000, null, null, Duration.ofMinutes(15), List.of())),
                    "{'access': {'fallback': %s}}".formatted(random.nextInt(5) == 0));
            cli = new ModelCli(plan.cli().version(), outages, main, subagents, random, this::hear);
            state = RunState.initial(plan).afterPreparation();
        }

        Reason play() {
            while (!state.ended() && cli.now <= deadlineMs) {
                while (cli.nextActivity() <= cli.now) {
                    cli.step();
                }
                Action action = Supervisor.decide(plan, state, time(cli.now));
                state = Transitions.after(state, plan, action, time(cli.now));
                if (action instanceof Action.Start(LaunchOrder order)) {
                    cli.launch(order, state.totals().fallback() != null);
                } else if (state.interrupting() && !(action instanceof Action.Wait)) {
                    cli.interrupt();
                }
                checkWaitsAreShown();
                cli.now = state.ended() ? cli.now : Math.min(cli.nextActivity(), cli.now + TICK_MS);
            }
            StatusSummary verdict = Reporter.report(plan, state, time(cli.now)).summary();
            check(
                    verdict,
                    "seed %d on %s: %s at %d, slack until %d, deadline %d, unanswered %s"
                            .formatted(
                                    seed,
                                    plan.cli().version(),
                                    verdict,
                                    cli.now,
                                    slackEndMs(),
                                    deadlineMs,
                                    cli.unanswered()));
            return verdict.reason();
        }

        private void hear(Object event) {
            Instant now = time(cli.now);
            state = switch (event) {
                case StreamEvent line -> Transitions.afterLine(state, plan, line, now);
                case RelayEvent seen -> Transitions.afterRelay(state, seen, now);
                default -> Transitions.afterExit(state, plan, (Exit) event, now);
            };
        }

        /** Whatever the other agents do meanwhile. */
        private void checkWaitsAreShown() {
            for (Request request : cli.unanswered()) {
                boolean stalling = request.outage().kind() == Kind.STALL
                        && cli.now - request.at() > 60_000
                        && cli.now - request.at() < ModelCli.STALL_CUT_MS;
                if (stalling && cli.launches.size() == 1 && state.order().isPresent() && !state.interrupting()) {
                    assertThat(Reporter.report(plan, state, time(cli.now))
                                    .summary()
                                    .phase())
                            .as("seed %d at %d", seed, cli.now)
                            .isEqualTo(Phase.Waiting);
                }
            }
        }

        private void check(StatusSummary verdict, String story) {
            assertThat(cli.now).as(story).isLessThanOrEqualTo(deadlineMs);
            assertThat(cli.replayedTools).as(story).isZero();
            assertThat(cli.launches)
                    .as("a relaunch to find something out; %s", story)
                    .allMatch(order -> order.mode() != LaunchOrder.Mode.PROBE);
            // A turn that is cut off is done again, and subagents that took turns at waiting did not work side by side.
            assertThat(state.totals().work().worked().toMillis())
                    .as("a wait counted as work; %s", story)
                    .isLessThanOrEqualTo(
                            workMs * Math.max(1, subagents.size()) + cli.launches.size() * (LONGEST_TURN_MS + 1000));
            boolean allClearInTime = outages.stream()
                    .allMatch(outage -> !outage.kind().cause.needsPerson()
                            && outage.until() + (outage.kind() == Kind.STALL ? ModelCli.STALL_SHOWN_MS : 0) + 1000
                                    < deadlineMs - expectedMs);
            // A subagent can use up its retries with a little slack left.
            if (allClearInTime && verdict.reason() != Reason.SubagentFailed) {
                assertThat(verdict.reason()).as(story).isEqualTo(Reason.Completed);
            }
            if (allClearInTime && verdict.reason() == Reason.Completed) {
                assertThat(state.totals().fallback())
                        .as("fell back though waiting was free; %s", story)
                        .isNull();
            }
            if (verdict.phase() != Phase.Succeeded
                    && verdict.reason() != Reason.SubagentFailed
                    && cli.now < deadlineMs - 8000) {
                checkGivingUp(verdict, story);
            }
        }

        private void checkGivingUp(StatusSummary verdict, String story) {
            assertThat(plan.access().fallback())
                    .as("the fallback was not used; %s", story)
                    .isFalse();
            List<Request> causes = cli.unanswered().stream()
                    .filter(request -> request.outage().kind().cause == verdict.reason())
                    .toList();
            assertThat(causes).as("the true cause; %s", story).isNotEmpty();
            if (verdict.reason().needsPerson()) {
                return;
            }
            long slackEndMs = slackEndMs() - 1000;
            assertThat(causes)
                    .as("gave up with slack left; %s", story)
                    .anyMatch(request -> request.at() >= slackEndMs
                            || (request.outage().kind() == Kind.USAGE_LIMIT
                                    && request.outage().until() > slackEndMs));
            long lastAnswer = cli.requests.stream()
                    .filter(request -> request.outage() == null)
                    .mapToLong(Request::at)
                    .max()
                    .orElse(0);
            boolean stalled = cli.requests.stream()
                    .anyMatch(request ->
                            request.outage() != null && request.outage().kind() == Kind.STALL);
            assertThat(cli.now - Math.max(slackEndMs, lastAnswer + LONGEST_TURN_MS))
                    .as("held on; %s", story)
                    .isLessThanOrEqualTo(stalled ? 2 * ModelCli.STALL_SHOWN_MS + 35_000 : 45_000);
        }

        private long slackEndMs() {
            return Math.min(
                    deadlineMs
                            - Math.max(
                                    0,
                                    expectedMs - state.totals().work().worked().toMillis()),
                    deadlineMs - 10_000);
        }

        private long[] turns() {
            int count = random.nextInt(1, 6);
            return random.longs(count, 200, Math.min(LONGEST_TURN_MS, (expectedMs - 8000) / 3 / count))
                    .toArray();
        }

        private ModelCli.Outage outage() {
            boolean passing = random.nextInt(4) != 0;
            List<Kind> kinds = Stream.of(Kind.values())
                    .filter(kind -> !passing || !kind.cause.needsPerson())
                    .toList();
            Kind kind = kinds.get(random.nextInt(kinds.size()));
            long from = random.nextInt(3) == 0 ? 0 : random.nextLong(deadlineMs / 8);
            boolean endless = kind.cause.needsPerson() || random.nextInt(8) == 0;
            long length = endless ? 259_200_000 : (long) (Math.pow(random.nextDouble(), 2) * deadlineMs);
            String only = subagents.isEmpty() || random.nextBoolean()
                    ? null
                    : subagents.get(random.nextInt(subagents.size())).id;
            return new ModelCli.Outage(kind, from, (from + length) / 1000 * 1000 + 1000, only);
        }
    }
}
