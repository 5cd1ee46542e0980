package dev.claudejob.sidecar.access;

import dev.claudejob.core.supervise.plan.Credential;
import dev.claudejob.sidecar.relay.Account;
import dev.claudejob.sidecar.relay.Misconfigured;
import dev.claudejob.sidecar.relay.Network;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where the model is and how it is paid for, on the first credentials or on the fallback.
 *
 * @param variables as the CLI would have had them without the relay, but for the credentials
 * @param changes where the agent's container has other values than those; empty for one that must be unset
 */
record Provider(Map<String, String> variables, Map<String, String> changes, Map<Credential, String> credentials) {
    static final String BASE_URL = "ANTHROPIC_BASE_URL";

    private static final String CUSTOM_HEADERS = "ANTHROPIC_CUSTOM_HEADERS";
    private static final String ANTHROPIC = "https://api.anthropic.com";
    private static final Pattern REFERENCE = Pattern.compile("\\$\\(([A-Za-z_]\\w*)\\)");
    private static final Pattern SHELL_NAME = Pattern.compile("[A-Za-z_]\\w*");
    private static final Set<String> ON = Set.of("1", "true", "yes", "on");

    /** These belong to one account. The first Secret's other keys, such as a tool's token, outlast a fallback. */
    private static final List<String> ADDRESSING = Stream.concat(
                    Stream.of(BASE_URL, CUSTOM_HEADERS), Surroundings.PROVIDERS.stream())
            .toList();

    /**
     * @param replaceable the keys that the agent's container has from the Secret
     * @param fromEnv the credentials in the job's env, which override the Secret's
     */
    static Provider primary(
            Surroundings container, Set<String> replaceable, Map<String, String> secret, Map<String, String> fromEnv) {
        Map<String, String> variables = new TreeMap<>(container.variables());
        // An edit of the Secret that moves its key to another server moves the address with it.
        if (replaceable.contains(BASE_URL)) {
            variables.put(BASE_URL, secret.getOrDefault(BASE_URL, ""));
        }
        Map<String, String> keys = new HashMap<>(secret);
        fromEnv.forEach((name, value) -> keys.put(
                name,
                REFERENCE
                        .matcher(value)
                        .replaceAll(reference -> Matcher.quoteReplacement(secret.getOrDefault(
                                reference.group(1), variables.getOrDefault(reference.group(1), reference.group()))))));
        return new Provider(variables, Map.of(), credentialsIn(keys));
    }

    /** @param replaced the keys that the agent's container has from the first Secret */
    static Provider fallback(Surroundings container, Set<String> replaced, Map<String, String> secret) {
        Map<String, String> changes = new TreeMap<>();
        ADDRESSING.stream().filter(replaced::contains).forEach(name -> changes.put(name, ""));
        if (!credentialsIn(secret).isEmpty() || Surroundings.PROVIDERS.stream().anyMatch(secret::containsKey)) {
            Surroundings.PROVIDERS.forEach(name -> changes.put(name, ""));
        }
        if (secret.containsKey(BASE_URL) || replaced.contains(BASE_URL)) {
            changes.put(CUSTOM_HEADERS, "");
        }
        secret.forEach((name, value) -> {
            if (SHELL_NAME.matcher(name).matches()) {
                changes.put(name, value);
            }
        });
        Stream.of(Credential.values()).forEach(credential -> changes.put(credential.name(), ""));
        Map<String, String> variables = new TreeMap<>(container.variables());
        variables.putAll(changes);
        return new Provider(variables, changes, credentialsIn(secret));
    }

    /** The kubelet would have filled these in from the agent's other variables. */
    static List<String> referredToBy(Collection<String> values) {
        return values.stream()
                .flatMap(value -> REFERENCE.matcher(value).results())
                .map(reference -> reference.group(1))
                .toList();
    }

    boolean relayed() {
        return Surroundings.PROVIDERS.stream()
                .noneMatch(name -> ON.contains(value(name).toLowerCase(Locale.ROOT)));
    }

    boolean anthropic() {
        return relayed() && baseUrl().equals(ANTHROPIC);
    }

    Account account(Surroundings container) throws Misconfigured {
        URI server = server().filter(_ -> relayed())
                .orElseThrow(() -> new Misconfigured(
                        relayed()
                                ? "ANTHROPIC_BASE_URL is no address; give one such as https://gateway.example.com."
                                : "The job uses a cloud provider, which is not relayed."));
        List<String> proxies = server.getScheme().equals("https")
                ? List.of("https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY")
                : List.of("http_proxy", "HTTP_PROXY", "https_proxy", "HTTPS_PROXY");
        var network = new Network(
                Network.proxyFor(server, variables, proxies),
                container.texts(Surroundings.SYSTEM_ROOTS, "SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS"),
                !value("NODE_TLS_REJECT_UNAUTHORIZED").equals("0"),
                container.files().containsKey("CLAUDE_CODE_CLIENT_CERT")
                        ? new Network.Identity(
                                container.text("CLAUDE_CODE_CLIENT_CERT"),
                                container.text("CLAUDE_CODE_CLIENT_KEY"),
                                value("CLAUDE_CODE_CLIENT_KEY_PASSPHRASE"))
                        : null);
        Set<String> customHeaders = value(CUSTOM_HEADERS)
                .lines()
                .map(line -> line.split(":", 2)[0].strip().toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
        return new Account(baseUrl(), network, credentials, customHeaders);
    }

    /** What turns the agent's container toward the relay. An empty value unsets a variable. */
    Map<String, String> forAgent(String relayUrl) {
        Map<String, String> agent = new TreeMap<>(changes);
        if (relayed()) {
            credentials.keySet().forEach(credential -> agent.put(credential.name(), credential.placeholder()));
            agent.put(BASE_URL, relayUrl);
            // With any other address the CLI leaves out betas and sends its tools in full.
            if (anthropic()) {
                agent.put("_CLAUDE_CODE_ASSUME_FIRST_PARTY_BASE_URL", "1");
            }
        }
        String direct = value("no_proxy").isEmpty() ? value("NO_PROXY") : value("no_proxy");
        if (!direct.equals("*")
                && variables.keySet().stream()
                        .anyMatch(name -> name.toLowerCase(Locale.ROOT).matches("(https?|all)_proxy"))) {
            Stream.of("no_proxy", "NO_PROXY")
                    .forEach(name -> agent.put(name, direct.isEmpty() ? "127.0.0.1" : direct + ",127.0.0.1"));
        }
        return agent;
    }

    private Optional<URI> server() {
        try {
            return Optional.of(new URI(baseUrl()))
                    .filter(uri -> uri.getScheme() != null
                            && uri.getScheme().matches("https?")
                            && uri.getAuthority() != null
                            && !uri.getAuthority().contains("@"));
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
    }

    private String baseUrl() {
        return value(BASE_URL).isEmpty() ? ANTHROPIC : value(BASE_URL).replaceFirst("/+$", "");
    }

    private String value(String name) {
        return SecretKeys.word(variables.get(name));
    }

    private static Map<Credential, String> credentialsIn(Map<String, String> keys) {
        Map<Credential, String> credentials = new EnumMap<>(Credential.class);
        Stream.of(Credential.values())
                .forEach(credential -> credentials.put(credential, SecretKeys.word(keys.get(credential.name()))));
        credentials.values().removeIf(String::isEmpty);
        return credentials;
    }
}
