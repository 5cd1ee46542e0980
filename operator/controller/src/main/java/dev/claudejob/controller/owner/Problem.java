package dev.claudejob.controller.owner;

import dev.claudejob.api.InvalidSpecException;
import dev.claudejob.controller.cluster.ApiErrors;
import dev.claudejob.core.status.Reason;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;

/** What a person must mend before a job or a suite can do all that it asks for. */
public record Problem(Reason reason, String message) {

    /** The cause may be in another object, whose changes wake nobody. */
    public static final Duration RECHECK = Duration.ofSeconds(5);

    public static Problem of(InvalidSpecException e) {
        return new Problem(Reason.InvalidSpec, e.getMessage());
    }

    /** Rethrows a failure that is not the cluster's refusal. */
    public static Problem ofRefusedRun(KubernetesClientException e) {
        if (!ApiErrors.refused(e)) {
            throw e;
        }
        return new Problem(
                Reason.RunRefused,
                "The cluster refused the run, which is asked for again until that is mended: " + ApiErrors.explain(e));
    }
}
