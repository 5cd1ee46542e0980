package dev.claudejob.sidecar.relay;

import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a client in the agent's container would have reached its server.
 *
 * @param proxy as the variable gives it, or empty
 * @param authorities bundles in PEM, trusted besides the usual roots
 * @param verified whether the server's certificate is checked at all
 */
public record Network(
        String proxy,
        List<String> authorities,
        boolean verified,
        @Nullable Identity identity) {
    /** A client certificate and its key, as PEM text. */
    public record Identity(String certificates, String key, String passphrase) {}

    /** @param names the proxy's variables, of which the first that is set counts */
    public static String proxyFor(URI server, Map<String, String> variables, List<String> names) {
        // The JDK finds no host in a name with an underscore.
        String authority = String.valueOf(server.getAuthority()).toLowerCase(Locale.ROOT);
        String host = authority.replaceFirst(":\\d+$", "");
        String port = !host.equals(authority)
                ? authority.substring(host.length() + 1)
                : server.getScheme().equals("https") ? "443" : "80";
        boolean direct = Stream.of(first(variables, List.of("no_proxy", "NO_PROXY"))
                        .toLowerCase(Locale.ROOT)
                        .split("[,\\s]+"))
                .map(entry -> entry.replaceFirst("^\\*?\\.", "").replaceFirst(":" + port + "$", ""))
                .anyMatch(entry -> entry.equals("*") || host.equals(entry) || host.endsWith("." + entry));
        return direct ? "" : first(variables, names);
    }

    private static String first(Map<String, String> variables, List<String> names) {
        return names.stream()
                .map(name -> variables.getOrDefault(name, "").strip())
                .filter(value -> !value.isEmpty())
                .findFirst()
                .orElse("");
    }
}
