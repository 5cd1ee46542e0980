package dev.claudejob.e2e;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.SimpleFileServer;
import dev.claudejob.core.CliVersion;
import dev.claudejob.core.Json;
import dev.claudejob.core.Sha256;
import dev.claudejob.core.budget.Budget;
import dev.claudejob.core.budget.Window;
import dev.claudejob.core.status.Progress;
import dev.claudejob.core.supervise.RunOptions;
import dev.claudejob.core.supervise.RunPlan;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Part of the image build: takes a program through its usual work on loopback, so that its JVM can write an AOT cache. */
public final class Rehearsal {
    private static final Path STREAM =
            Path.of("operator/core/src/test/resources/recordings/2.1.358-wd-cap-per-request.jsonl");
    private static final long PATIENCE_SECONDS = 120;

    private final Path folder;
    private final ProcessBuilder program;

    private Rehearsal(Path folder, List<String> command) {
        this.folder = folder;
        program = new ProcessBuilder(new ArrayList<>(command)).inheritIO();
        program.environment().keySet().retainAll(Set.of("PATH"));
    }

    /** Takes the module, and the command that starts it. */
    public static void main(String[] args) throws Exception {
        var rehearsal = new Rehearsal(
                Files.createTempDirectory(Path.of("target"), "rehearsal").toAbsolutePath(),
                List.of(args).subList(1, args.length));
        Process process = switch (args[0]) {
            case "controller" -> rehearsal.operator();
            case "sidecar" -> rehearsal.sidecar();
            default -> rehearsal.plugin();
        };
        System.exit(process.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS) ? 0 : 1);
    }

    private Process operator() throws Exception {
        RehearsalApi api = serveApi();
        program.command().add(1, "-Dclaudejob.port=0");
        program.environment().putAll(Map.of("POD_NAME", "rehearsal", "CLAUDEJOB_SETTINGS", """
            {"namespace": "system", "name": "operator", "watchNamespaces": [], "image": "a", "agentImage": "b", "imagePullPolicy": "Never",
             "imagePullSecrets": [], "mirror": "http://mirror.invalid", "notifyTargets": {}, "agentResources": {},
             "sidecarResources": {"limits": {"memory": "1Gi"}}, "sidecarEnv": []}"""));
        Process operator = program.start();
        if (api.podCreated.await(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
            Thread.sleep(Duration.ofSeconds(1));
        }
        operator.destroy();
        return operator;
    }

    private Process plugin() throws Exception {
        serveApi();
        program.command()
                .addAll(List.of(
                        "--help",
                        "plan -f examples/morning -f examples/review -f examples/gitops/base -f examples/limits.yaml",
                        "plan -f examples/workspace.yaml -o json",
                        "history gather",
                        "watch haiku",
                        "watch haiku -o json",
                        "cancel gather",
                        "report absent"));
        return program.start();
    }

    /** The steps' outputs are there beforehand, in place of a launcher and a CLI. */
    private Process sidecar() throws Exception {
        Path build = write("releases/2.1.301/linux-x64/claude", "");
        write(
                "releases/2.1.301/manifest.json",
                Json.write(Map.of(
                        "platforms",
                        Map.of(
                                "linux-x64",
                                Map.of(
                                        "checksum",
                                        HexFormat.of().formatHex(Sha256.start().digest(Files.readAllBytes(build))))))));
        HttpServer mirror = SimpleFileServer.createFileServer(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), folder, SimpleFileServer.OutputLevel.NONE);
        mirror.start();
        var window = new Window(Instant.now().plusSeconds(86_400), Duration.ofHours(1));
        URI releases = System.getProperty("os.arch").equals("aarch64")
                ? null
                : URI.create("http://localhost:" + mirror.getAddress().getPort() + "/releases");
        var cli = new RunPlan.Cli(CliVersion.parse("2.1.301"), releases, List.of("--model=a"), null, false, null);
        write(
                "claudejob/input/plan",
                Json.write(new RunPlan(
                        "session",
                        cli,
                        window,
                        RunPlan.Limits.DEFAULT,
                        Budget.derive(window, Duration.ZERO, Instant.now()),
                        Progress.NONE,
                        false,
                        RunOptions.NONE)));
        for (String file : List.of(
                "claudejob/input/prompt", "claudejob/state/empty", "claudejob/control/empty", "dev/termination-log")) {
            write(file, "");
        }
        List<String> outputs = List.of("glibc\0", "2.1.301", Files.readString(STREAM));
        for (int step = 1; step <= outputs.size(); step++) {
            write("claudejob/output/" + step + ".out", outputs.get(step - 1));
            write("claudejob/output/" + step + ".exit", "0 0\n");
        }
        program.command().add(folder.toString());
        Process sidecar = program.start();
        while (sidecar.isAlive() && !Files.exists(folder.resolve("claudejob/control/finish.sh"))) {
            Thread.sleep(Duration.ofMillis(50));
        }
        sidecar.destroy();
        return sidecar;
    }

    private RehearsalApi serveApi() throws Exception {
        var api = new RehearsalApi(StoredResources.read());
        Path kubeconfig = write("kubeconfig", """
            current-context: c
            clusters: [{name: c, cluster: {server: "%s", insecure-skip-tls-verify: true}}]
            users: [{name: c, user: {token: rehearsal}}]
            contexts: [{name: c, context: {cluster: c, user: c, namespace: default}}]
            """.formatted(api.start(folder)));
        program.environment().put("KUBECONFIG", kubeconfig.toString());
        return api;
    }

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }
}
