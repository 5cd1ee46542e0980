package dev.claudejob.controller.cluster;

import dev.claudejob.core.Text;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.util.Set;

/** What the API server's errors mean. */
public final class ApiErrors {
    private ApiErrors() {}

    /** Whether the server understood the request and said no, so that it certainly had no effect. */
    public static boolean refused(KubernetesClientException e) {
        return invalid(e)
                || e.getCode() == HttpURLConnection.HTTP_FORBIDDEN
                || e.getCode() == HttpURLConnection.HTTP_CONFLICT
                || explain(e).contains("webhook");
    }

    /** Whether it would say no to the same request for ever. */
    public static boolean invalid(KubernetesClientException e) {
        return Set.of(400, 413, 422).contains(e.getCode());
    }

    public static boolean namespaceTerminating(KubernetesClientException e) {
        return e.getStatus() != null
                && e.getStatus().getDetails() != null
                && e.getStatus().getDetails().getCauses().stream()
                        .anyMatch(cause -> "NamespaceTerminating".equals(cause.getReason()));
    }

    public static String explain(KubernetesClientException e) {
        return Text.excerpt(
                String.valueOf(
                        e.getStatus() == null ? e.getMessage() : e.getStatus().getMessage()),
                600);
    }
}
