package dev.claudejob.controller.kube;

import dev.claudejob.api.Names;
import dev.claudejob.controller.Settings;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;

/** Runs at the start of {@code helm uninstall}: later, nothing would take the operator's finalizer off live pods. */
public final class Uninstall {
    private static final Duration OPERATOR_EXIT = Duration.ofSeconds(60);

    private Uninstall() {}

    public static void releaseAllPods(KubernetesClient client, Settings settings) throws InterruptedException {
        // Until it has exited, the operator could create one more pod.
        client.apps()
                .deployments()
                .inNamespace(settings.namespace())
                .withName(settings.name())
                .patch(PatchContext.of(PatchType.JSON_MERGE), "{\"spec\": {\"replicas\": 0}}");
        Instant giveUp = Instant.now().plus(OPERATOR_EXIT);
        var operators =
                client.pods().inNamespace(settings.namespace()).withLabel(Names.PREFIX + "operator", settings.name());
        while (!operators.list().getItems().isEmpty() && Instant.now().isBefore(giveUp)) {
            Thread.sleep(Duration.ofMillis(500));
        }
        Stream<Pod> held = settings.watchNamespaces().isEmpty()
                ? client.pods().inAnyNamespace().withLabel(Names.HOLD).list().getItems().stream()
                : settings.watchNamespaces().stream().flatMap(namespace -> heldIn(client, namespace));
        held.forEach(new KubeApiServer(client)::release);
    }

    private static Stream<Pod> heldIn(KubernetesClient client, String namespace) {
        try {
            return client.pods().inNamespace(namespace).withLabel(Names.HOLD).list().getItems().stream();
        } catch (KubernetesClientException e) {
            // A namespace that has been deleted has no Role for us, and no pods.
            if (e.getCode() == HttpURLConnection.HTTP_FORBIDDEN) {
                return Stream.empty();
            }
            throw e;
        }
    }
}
