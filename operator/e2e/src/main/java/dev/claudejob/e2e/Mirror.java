package dev.claudejob.e2e;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Serves the CLI builds in a folder as the release host does, and makes up faulty releases from them. */
public final class Mirror {
    /**
     * A version that exists only to go wrong.
     *
     * @param copyOf the real build that it serves
     * @param failures how many requests get a 503 first
     */
    public record Release(String version, String copyOf, int failures, boolean corrupt) {}

    private static final Pattern REQUEST =
            Pattern.compile("/claude-code-releases/([0-9][0-9.]*)/(manifest\\.json|[a-z0-9-]+/claude)");

    private final Path builds;
    private final Map<String, Release> releases = new ConcurrentHashMap<>();
    private final Map<String, Integer> requests = new ConcurrentHashMap<>();

    private final Map<String, Integer> downloads = new ConcurrentHashMap<>();

    Mirror(Path builds) {
        this.builds = builds;
    }

    Map<String, Integer> downloads() {
        return downloads;
    }

    void add(Release release) {
        releases.put(release.version, release);
        requests.remove(release.version);
    }

    void serve(HttpExchange exchange) throws IOException {
        Matcher request = REQUEST.matcher(exchange.getRequestURI().getPath());
        String version = request.matches() ? request.group(1) : "";
        Release release = releases.getOrDefault(version, new Release(version, version, 0, false));
        Path file = version.isEmpty() ? builds : builds.resolve(release.copyOf).resolve(request.group(2));
        if (requests.merge(version, 1, Integer::sum) <= release.failures) {
            Replies.json(exchange, 503, Map.of());
        } else if (!Files.isRegularFile(file)) {
            Replies.json(exchange, 404, Map.of());
        } else if (release.corrupt && file.endsWith("claude")) {
            Replies.json(exchange, 200, "not the build");
        } else {
            downloads.merge(version, file.endsWith("claude") ? 1 : 0, Integer::sum);
            try (exchange) {
                exchange.sendResponseHeaders(200, Files.size(file));
                Files.copy(file, exchange.getResponseBody());
            }
        }
    }
}
