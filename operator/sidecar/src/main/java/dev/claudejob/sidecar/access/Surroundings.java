package dev.claudejob.sidecar.access;

import dev.claudejob.core.supervise.plan.PodLayout;
import dev.claudejob.sidecar.pod.Volumes;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What the agent's container says of the way to its servers. It is asked before any of the job's own code has run, and
 * the answer is kept, so that the agent cannot turn a credential toward another server.
 *
 * @param variables those of {@link #VARIABLES}, and any that a credential refers to, that are set
 * @param files the text of the file that each variable names
 */
public record Surroundings(Map<String, String> variables, Map<String, String> files) {
    static final List<String> PROVIDERS = Stream.of(
                    "BEDROCK", "VERTEX", "FOUNDRY", "MANTLE", "ANTHROPIC_AWS", "ANTHROPIC_GOOGLE_CLOUD", "GATEWAY")
            .map(provider -> "CLAUDE_CODE_USE_" + provider)
            .toList();

    static final String SYSTEM_ROOTS = "system";
    static final String SSH_CLIENT = "ssh -V";

    private static final List<String> VARIABLES = List.of("""
            ANTHROPIC_BASE_URL ANTHROPIC_CUSTOM_HEADERS https_proxy HTTPS_PROXY http_proxy HTTP_PROXY all_proxy ALL_PROXY
            no_proxy NO_PROXY NODE_TLS_REJECT_UNAUTHORIZED GIT_SSL_NO_VERIFY CLAUDE_CODE_CLIENT_KEY_PASSPHRASE""".split("\\s+"));

    private static final List<String> FILES = List.of(
            "NODE_EXTRA_CA_CERTS",
            "SSL_CERT_FILE",
            "GIT_SSL_CAINFO",
            "CLAUDE_CODE_CLIENT_CERT",
            "CLAUDE_CODE_CLIENT_KEY");
    private static final String FILE = "file:";

    /** Writes the answer to the volume in memory. */
    static String script(Collection<String> moreVariables, boolean ssh) {
        var script = new StringJoiner(
                "\n", "{\n", "\n} >%s/%s 2>/dev/null\n".formatted(PodLayout.VARIABLES, Volumes.SURROUNDINGS));
        Stream.of(VARIABLES, PROVIDERS, moreVariables)
                .flatMap(Collection::stream)
                .forEach(name -> script.add("printf '%%s\\000' \"%s=${%s-}\"".formatted(name, name)));
        if (ssh) {
            script.add("printf '%%s\\000' \"%s=$(ssh -V 2>&1)\"".formatted(SSH_CLIENT));
        }
        FILES.forEach(name -> script.add(printFiles(name, "\"${" + name + "-}\"")));
        return script.add(
                        printFiles(SYSTEM_ROOTS, "/etc/ssl/certs/ca-certificates.crt /etc/pki/tls/certs/ca-bundle.crt"))
                .toString();
    }

    static Surroundings parse(String answer) {
        var found = new Surroundings(new TreeMap<>(), new TreeMap<>());
        Stream.of(answer.split("\0"))
                .map(entry -> entry.split("=", 2))
                .filter(entry -> entry.length == 2 && !entry[1].isEmpty())
                .forEach(entry -> (entry[0].startsWith(FILE) ? found.files : found.variables)
                        .put(entry[0].replace(FILE, ""), entry[1]));
        return found;
    }

    List<String> texts(String... names) {
        return Stream.of(names).map(this::text).toList();
    }

    String text(String name) {
        return files.getOrDefault(name, "");
    }

    private static String printFiles(String name, String paths) {
        return "printf %s%s=; cat -- %s; printf '\\000'".formatted(FILE, name, paths);
    }
}
