package dev.claudejob.sidecar;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.claudejob.core.Json;
import dev.claudejob.core.supervise.PodLayout;
import dev.claudejob.core.supervise.RunPlan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What the pod was given. Annotations and Secrets can change under a running pod, so a restart uses the first copy. */
record Inputs(RunPlan plan, String prompt, List<String> secrets) {
    private static final long MAX_SECRET_BYTES = 1024 * 1024;

    static Inputs load(Volumes volumes, Map<String, String> environment) throws IOException {
        Path copy = volumes.state("inputs");
        if (Files.exists(copy)) {
            return Json.read(Files.readString(copy), Inputs.class);
        }
        List<String> secrets = new ArrayList<>(secretFiles(volumes.secrets()));
        environment.forEach((name, value) -> {
            if (name.startsWith(PodLayout.SECRET_PREFIX)) {
                secrets.add(value);
            }
        });
        var inputs = new Inputs(
                Json.read(Files.readString(volumes.input(PodLayout.PLAN_FILE)), RunPlan.class),
                Files.readString(volumes.input(PodLayout.PROMPT_FILE)),
                secrets);
        Volumes.writeAtomically(copy, Json.write(inputs));
        return inputs;
    }

    private static List<String> secretFiles(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        List<String> values = new ArrayList<>();
        try (Stream<Path> files = Files.find(
                folder, Integer.MAX_VALUE, (_, file) -> file.isRegularFile() && file.size() <= MAX_SECRET_BYTES)) {
            for (Path file : files.toList()) {
                values.add(new String(Files.readAllBytes(file), UTF_8));
            }
        }
        return values;
    }
}
