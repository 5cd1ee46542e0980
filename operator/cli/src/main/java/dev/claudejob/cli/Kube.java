package dev.claudejob.cli;

import static java.util.Objects.requireNonNullElse;

import dev.claudejob.api.InvalidSpecException;
import dev.claudejob.api.LeanJson;
import dev.claudejob.core.schedule.GoDuration;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The usual kubeconfig flags, and the cluster that they name. */
public final class Kube {
    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAME",
            description = "The namespace. Default: the context's.")
    @Nullable
    String namespace;

    @Option(
            names = "--kubeconfig",
            paramLabel = "FILE",
            description = "The kubeconfig. Default: $KUBECONFIG, or ~/.kube/config.")
    @Nullable
    Path kubeconfig;

    @Option(names = "--context", paramLabel = "NAME", description = "The kubeconfig's context.")
    @Nullable
    String context;

    @Option(
            names = {"-s", "--server"},
            paramLabel = "URL",
            description = "The API server's address.")
    @Nullable
    String server;

    @Option(names = "--token", paramLabel = "TOKEN", description = "A bearer token for the API server.")
    @Nullable
    String token;

    @Option(names = "--as", paramLabel = "USER", description = "A user to impersonate.")
    @Nullable
    String user;

    @Option(names = "--as-group", paramLabel = "GROUP", description = "A group to impersonate.")
    List<String> groups = new ArrayList<>();

    @Option(names = "--certificate-authority", paramLabel = "FILE", description = "The API server's CA certificate.")
    @Nullable
    String authority;

    @Option(names = "--insecure-skip-tls-verify", description = "Trusts any certificate.")
    boolean insecure;

    @Option(
            names = "--request-timeout",
            paramLabel = "DURATION",
            description = "How long to wait for one request. Default: 1m.")
    String requestTimeout = "1m";

    public Namespace connect() {
        Config config = config();
        KubernetesClient client = new KubernetesClientBuilder()
                .withKubernetesSerialization(LeanJson.serialization())
                .withConfig(config)
                .build();
        return new Namespace(
                client, requireNonNullElse(namespace, requireNonNullElse(config.getNamespace(), "default")));
    }

    private Config config() {
        if (kubeconfig != null) {
            if (!Files.isReadable(kubeconfig)) {
                throw new UserError("--kubeconfig: %s cannot be read".formatted(kubeconfig));
            }
            System.setProperty(Config.KUBERNETES_KUBECONFIG_FILE, kubeconfig.toString());
        }
        Config config = Config.autoConfigure(context);
        // The client would fall back on the current context, which may be another cluster.
        if (context != null && config.getContexts().stream().noneMatch(known -> context.equals(known.getName()))) {
            throw new UserError("--context: the kubeconfig has no context %s; kubectl config get-contexts lists them"
                    .formatted(context));
        }
        Optional.ofNullable(server).ifPresent(config::setMasterUrl);
        Optional.ofNullable(token).ifPresent(config::setOauthToken);
        Optional.ofNullable(user).ifPresent(config::setImpersonateUsername);
        config.setImpersonateGroups(groups.toArray(String[]::new));
        if (authority != null) {
            config.setCaCertFile(authority);
            config.setCaCertData(null);
        }
        if (insecure) {
            config.setTrustCerts(true);
            config.setDisableHostnameVerification(true);
        }
        long timeoutMs = requestTimeout.equals("0")
                ? 0
                : InvalidSpecException.parse("--request-timeout", requestTimeout, GoDuration::parse)
                        .toMillis();
        config.setRequestTimeout(Math.clamp(timeoutMs, 0, Integer.MAX_VALUE));
        config.setRequestRetryBackoffLimit(2);
        return config;
    }
}
