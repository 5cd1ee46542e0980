package dev.claudejob.controller.cluster;

import dev.claudejob.api.Resource;
import dev.claudejob.api.run.ClaudeRun;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** All that the reconcilers ask of Kubernetes. A request that fails throws {@link KubernetesClientException}. */
public interface ApiServer {
    /** Unlike what the caches hold, never abridged. */
    <R extends HasMetadata> Optional<R> get(Class<R> kind, String namespace, String name);

    <R extends HasMetadata> R create(R resource);

    /** Fails with a conflict unless the resource still has the version in its metadata. */
    <R extends Resource<?, ?>> R updateStatus(R resource);

    /** Sets these fields, and leaves the others as they are stored. */
    void patchStatus(Resource<?, ?> resource, Map<String, ?> fields);

    void adopt(ClaudeRun run, Resource<?, ?> owner);

    void delete(HasMetadata resource);

    /** Takes off the finalizer and the label that keep a pod until its outcome is in status. */
    void release(Pod pod);

    /** Has the kubelet update the pod's Secret volumes now, which it otherwise does about once a minute. */
    void refreshSecrets(Pod pod, Instant now);

    List<Pod> unendedPods(String namespace, String label, String value);

    List<Event> warningsAbout(Pod pod);

    PodLog logOf(Pod pod, Runnable onNews);
}
