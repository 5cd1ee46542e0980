package dev.claudejob.controller.run.observe;

import dev.claudejob.api.Names;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.net.HttpURLConnection;

/** The finalizer that keeps a pod, and its termination message, until its outcome is in status. */
public final class PodHold {
    // A strategic merge removes our finalizer alone, whatever others have been added meanwhile.
    private static final String RELEASE = """
            {"metadata": {"$deleteFromPrimitiveList/finalizers": ["%s"], "labels": {"%s": null}}}""".formatted(Names.HOLD, Names.HOLD);

    private PodHold() {}

    public static void release(KubernetesClient client, Pod pod) {
        try {
            client.resource(pod).patch(PatchContext.of(PatchType.STRATEGIC_MERGE), RELEASE);
        } catch (KubernetesClientException e) {
            if (e.getCode() != HttpURLConnection.HTTP_NOT_FOUND) {
                throw e;
            }
        }
    }
}
