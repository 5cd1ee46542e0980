package dev.claudejob.sidecar;

import dev.claudejob.core.Text;
import dev.claudejob.core.status.Reason;
import dev.claudejob.core.status.Standing;
import dev.claudejob.core.supervise.Exit;
import dev.claudejob.core.supervise.RunPlan;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gets the pinned CLI ready, on a thread of its own so that a slow download cannot hold up the deadline. */
final class Installer {
    static final long LAST_STEP = 2;

    private static final long INSPECT_STEP = 1;
    private static final Duration POLL = Duration.ofMillis(20);
    private static final long LONGEST_PAUSE_SECONDS = 15;
    private static final Pattern VERSION = Pattern.compile("\\d+\\.\\d+\\.\\d+");

    sealed interface News {
        record Trouble(String what) implements News {}

        record Failed(Standing verdict) implements News {}

        record Ready(Image image) implements News {}
    }

    private final RunPlan.Cli cli;
    private final Volumes volumes;
    private final Launcher launcher;
    private final Consumer<News> listener;

    Installer(RunPlan.Cli cli, Volumes volumes, Launcher launcher, Consumer<News> listener) {
        this.cli = cli;
        this.volumes = volumes;
        this.launcher = launcher;
        this.listener = listener;
    }

    void start() {
        Thread.ofPlatform().daemon().name("installer").start(() -> {
            try {
                listener.accept(install());
            } catch (Download.Refused | IOException | InterruptedException | RuntimeException e) {
                listener.accept(failed(
                        Reason.InstallFailed,
                        "Claude Code %s could not be installed: %s.".formatted(cli.version(), e.getMessage())));
            }
        });
    }

    private News install() throws IOException, InterruptedException, Download.Refused {
        run(INSPECT_STEP, Image.inspectionScript(cli.trustSettings()));
        Image image = Image.parse(launcher.output(INSPECT_STEP));
        if (cli.mirror() != null) {
            download(cli.mirror(), image);
        }
        Exit exit = run(LAST_STEP, "exec " + CliCommand.executable(cli) + " --version\n");
        Matcher version = VERSION.matcher(launcher.output(LAST_STEP));
        if (exit.code() != 0 || !version.find()) {
            return exit.oomKilled()
                    ? new News.Failed(Standing.outOfMemory(cli.memoryLimit()))
                    : failed(
                            Reason.InstallFailed,
                            "The CLI does not run in this image (exit code %d: %s); %s."
                                    .formatted(
                                            exit.code(),
                                            exit.stderr(),
                                            cli.mirror() == null
                                                    ? "put claude on its PATH or remove pod.preinstalled"
                                                    : "use a pod.image with glibc or musl"));
        }
        if (!version.group().equals(cli.version().toString())) {
            return failed(
                    Reason.VersionMismatch,
                    "The CLI is %s but spec.version pins %s; change the pin or %s."
                            .formatted(
                                    version.group(),
                                    cli.version(),
                                    cli.mirror() == null ? "pod.image" : "repair the mirror"));
        }
        return new News.Ready(image);
    }

    /** Retries without end: when to give up is the supervisor's decision. */
    private void download(URI mirror, Image image) throws InterruptedException, Download.Refused {
        Path binary = volumes.control(CliCommand.BINARY);
        for (long pause = 1; !Files.exists(binary); pause = Math.min(pause * 2, LONGEST_PAUSE_SECONDS)) {
            try {
                Download.fetch(mirror, cli.version(), image.platform(), binary);
            } catch (IOException e) {
                listener.accept(
                        new News.Trouble(Text.excerpt(e.getClass().getSimpleName() + ": " + e.getMessage(), 300)));
                Thread.sleep(Duration.ofSeconds(pause));
            }
        }
    }

    private Exit run(long step, String script) throws IOException, InterruptedException {
        launcher.start(step, script);
        Optional<Exit> exit = launcher.exit(step);
        while (exit.isEmpty()) {
            Thread.sleep(POLL);
            exit = launcher.exit(step);
        }
        return exit.get();
    }

    private static News failed(Reason reason, String message) {
        return new News.Failed(Standing.failed(reason, message));
    }
}
