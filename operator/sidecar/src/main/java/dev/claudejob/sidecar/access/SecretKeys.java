package dev.claudejob.sidecar.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.claudejob.core.supervise.plan.PodLayout;
import dev.claudejob.sidecar.pod.Volumes;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A Secret's keys as they are now. The kubelet updates its volume under a running pod, so a rotation takes effect. */
record SecretKeys(Volumes volumes, String volume, Map<String, String> environment) {
    Map<String, String> read() throws IOException {
        Map<String, String> mounted = mounted();
        return mounted.isEmpty() ? atStart() : mounted;
    }

    Map<String, String> atStart() {
        String prefix = PodLayout.variablePrefix(volume);
        Map<String, String> keys = new TreeMap<>();
        environment.forEach((name, value) -> {
            if (name.startsWith(prefix)) {
                keys.put(name.substring(prefix.length()), value);
            }
        });
        return keys;
    }

    /** A token as an editor or echo leaves it works like a clean one. */
    static String word(@Nullable String value) {
        return requireNonNullElse(value, "").replace("\uFEFF", "").strip();
    }

    /** All keys come from one version of the Secret, so a key never goes to the address of another version. */
    private Map<String, String> mounted() throws IOException {
        Path link = volumes.secrets().resolve(volume).resolve("..data");
        while (Files.exists(link)) {
            try {
                Path version = link.toRealPath();
                Map<String, String> keys = new TreeMap<>();
                try (DirectoryStream<Path> files = Files.newDirectoryStream(version)) {
                    for (Path file : files) {
                        keys.put(file.getFileName().toString(), new String(Files.readAllBytes(file), UTF_8));
                    }
                }
                if (version.equals(link.toRealPath())) {
                    return keys;
                }
            } catch (NoSuchFileException replacedMeanwhile) {
                // The next round reads the new version.
            }
        }
        return Map.of();
    }
}
