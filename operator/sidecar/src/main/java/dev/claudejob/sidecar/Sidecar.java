package dev.claudejob.sidecar;

import static java.util.Objects.requireNonNull;

import dev.claudejob.core.Times;
import dev.claudejob.core.status.Phase;
import dev.claudejob.core.status.Report;
import dev.claudejob.core.status.Standing;
import dev.claudejob.core.stream.StreamEvent;
import dev.claudejob.core.supervise.Action;
import dev.claudejob.core.supervise.Exit;
import dev.claudejob.core.supervise.LaunchOrder;
import dev.claudejob.core.supervise.Reporter;
import dev.claudejob.core.supervise.RunPlan;
import dev.claudejob.core.supervise.RunState;
import dev.claudejob.core.supervise.Supervisor;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** The loop that gathers what has happened, asks the supervisor, commands the launcher and reports. */
final class Sidecar {
    private static final Duration TICK = Duration.ofMillis(100);

    /** In a forced delete both containers are signalled at once, and the launcher needs this long to stop the CLI. */
    private static final Duration WIND_DOWN = Duration.ofSeconds(5);

    private final Volumes volumes;
    private final InstantSource clock;
    private final RunPlan plan;
    private final String prompt;
    private final Secrets secrets;
    private final Launcher launcher;
    private final Publisher publisher;
    private final Queue<Installer.News> installation = new ConcurrentLinkedQueue<>();

    private Checkpoint saved;
    private RunState state;
    private @Nullable Image image;
    private @Nullable StreamTail stream;
    private volatile Instant exitBy = Instant.MAX;

    Sidecar(Volumes volumes, Map<String, String> environment, PrintStream log, InstantSource clock)
            throws IOException, InterruptedException {
        this.volumes = volumes;
        this.clock = clock;
        Inputs inputs = Inputs.load(volumes);
        plan = inputs.plan();
        prompt = inputs.prompt();
        secrets = new Secrets(volumes, environment);
        launcher = new Launcher(volumes, secrets);
        publisher = new Publisher(volumes, log);
        saved = Checkpoint.load(volumes).orElse(new Checkpoint(RunState.initial(plan), null, 0, clock.instant()));
        state = saved.state();
        image = saved.image();
        stream = state.order()
                .map(order -> tail(order, saved.streamOffset(), saved.streamTime()))
                .orElse(null);
    }

    void run() throws IOException, InterruptedException {
        if (state.installing()) {
            new Installer(plan.cli(), volumes, launcher, installation::add).start();
        }
        while (true) {
            boolean caughtUp = tick();
            if (!exitBy.equals(Instant.MAX)
                    && (state.settledAt() != null || clock.instant().isAfter(exitBy))) {
                return;
            }
            if (caughtUp) {
                Thread.sleep(TICK);
            }
        }
    }

    void windDown() {
        exitBy = clock.instant().plus(WIND_DOWN);
    }

    /** @return whether all that the CLI has written has been read */
    boolean tick() throws IOException {
        Instant now = clock.instant();
        secrets.refresh(now);
        boolean caughtUp = gather(now);
        // With lines unread, only the deadline is certain enough to act on.
        if (caughtUp || Times.reached(now, plan.window().stopTime())) {
            Action action = Supervisor.decide(plan, state, now);
            state = state.after(plan, action, now);
            if (action instanceof Action.Start(LaunchOrder order)) {
                stream = tail(order, 0, now);
            }
        }
        // Saved before any command is given: after a kill, a launch can be given again but never be forgotten.
        save();
        Report report = Reporter.report(plan, state, now);
        publisher.offer(report, now);
        command(report);
        return caughtUp;
    }

    private boolean gather(Instant now) throws IOException {
        for (Installer.News news = installation.poll(); news != null; news = installation.poll()) {
            state = switch (news) {
                case Installer.News.Trouble(String what) -> state.afterDownloadFailed(what);
                // A check that the pod's own termination interrupted says nothing about the CLI.
                case Installer.News.Failed(Standing verdict) ->
                    launcher.terminating() ? state : state.after(plan, new Action.End(verdict), now);
                case Installer.News.Ready(Image inspected) -> {
                    image = inspected;
                    yield state.afterInstall();
                }
            };
        }
        // Ends are looked for before the stream is read, so that no line written before them is missed.
        boolean terminated = launcher.terminated();
        Optional<LaunchOrder> order = state.order();
        Optional<Exit> exit = order.isPresent() ? launcher.exit(step(order.get())) : Optional.empty();
        if (!state.podStopping() && launcher.terminating()) {
            state = state.afterPodStopping(now);
        }
        if (stream != null && order.isPresent()) {
            if (!stream.read(now)) {
                return false;
            }
            if (exit.isPresent() || terminated) {
                stream.finish();
            }
            if (exit.isPresent()) {
                state = state.afterExit(plan, exit.get(), now);
            }
        }
        if (terminated) {
            state = state.afterLauncherExit(now);
        }
        return true;
    }

    private void command(Report report) throws IOException {
        if (state.ended()) {
            launcher.finish(report.standing().phase() == Phase.Succeeded);
        }
        LaunchOrder order = state.order().orElse(null);
        if (order == null) {
            return;
        }
        if (!launcher.started(step(order))) {
            CliCommand command = CliCommand.of(plan, prompt, requireNonNull(image), order);
            for (Map.Entry<String, String> file : command.files().entrySet()) {
                Volumes.writeAtomically(volumes.control(file.getKey()), file.getValue());
            }
            launcher.start(step(order), command.script());
        }
        if (state.interrupting()) {
            launcher.stop(step(order));
        }
    }

    private void save() throws IOException {
        if (!state.equals(saved.state())) {
            saved = new Checkpoint(
                    state,
                    image,
                    stream == null ? 0 : stream.offset(),
                    stream == null ? saved.streamTime() : stream.time());
            saved.save(volumes);
        }
    }

    private StreamTail tail(LaunchOrder order, long offset, Instant time) {
        return new StreamTail(launcher.stdout(step(order)), offset, time, secrets, this::observe);
    }

    private void observe(StreamEvent event, Instant at) {
        if (event instanceof StreamEvent.Result result && result.outcome() == StreamEvent.Outcome.ANSWERED) {
            try {
                publisher.keepAnswer(result.text());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        state = state.afterLine(plan, event, at);
    }

    private static long step(LaunchOrder order) {
        return Installer.LAST_STEP + order.number();
    }
}
