package dev.claudejob.sidecar;

import com.fasterxml.jackson.databind.JsonNode;
import dev.claudejob.core.CliVersion;
import dev.claudejob.core.Json;
import dev.claudejob.core.Sha256;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.HexFormat;

/** Fetches one build of the CLI from the release host or a mirror of it, and checks it against the manifest. */
final class Download {
    private static final int SILENCE_MS = 20_000;
    private static final int MAX_MANIFEST_BYTES = 1024 * 1024;

    /** A failure that trying again would not mend. */
    static final class Refused extends Exception {
        Refused(String message) {
            super(message);
        }
    }

    private Download() {}

    static void fetch(URI mirror, CliVersion version, String platform, Path target) throws IOException, Refused {
        String release = mirror.toString().replaceAll("/+$", "") + "/" + version + "/";
        JsonNode build;
        try (InputStream manifest = open(release + "manifest.json").getInputStream()) {
            build = Json.MAPPER
                    .readTree(manifest.readNBytes(MAX_MANIFEST_BYTES))
                    .path("platforms")
                    .path(platform);
        }
        if (!build.hasNonNull("checksum")) {
            throw new Refused("%smanifest.json lists no %s build; choose another spec.version or pod.image"
                    .formatted(release, platform));
        }
        String url = release + platform + "/claude";
        HttpURLConnection binary = open(url);
        Path draft = target.resolveSibling(target.getFileName() + ".draft");
        MessageDigest sha256 = Sha256.start();
        try (InputStream body = new DigestInputStream(binary.getInputStream(), sha256);
                OutputStream file = Files.newOutputStream(draft)) {
            // A connection that closes early looks like an end, and must not pass for a bad checksum.
            if (body.transferTo(file) < binary.getContentLengthLong()) {
                throw new IOException(url + " broke off");
            }
        }
        if (!HexFormat.of()
                .formatHex(sha256.digest())
                .equalsIgnoreCase(build.path("checksum").asText())) {
            throw new Refused(url + " does not have the SHA-256 checksum that its manifest gives; repair the mirror");
        }
        Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("r-xr-xr-x"));
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    }

    /** Unlike HttpClient, HttpURLConnection can time out a body that stalls. */
    private static HttpURLConnection open(String url) throws IOException, Refused {
        var connection = (HttpURLConnection) URI.create(url).toURL().openConnection();
        connection.setConnectTimeout(SILENCE_MS);
        connection.setReadTimeout(SILENCE_MS);
        int status = connection.getResponseCode();
        if (status == 408 || status == 429 || status >= 500) {
            throw new IOException(url + " answered " + status);
        }
        if (status != 200) {
            throw new Refused(
                    "%s answered %d; check that spec.version is a release and that the chart's cli.mirror serves it"
                            .formatted(url, status));
        }
        return connection;
    }
}
