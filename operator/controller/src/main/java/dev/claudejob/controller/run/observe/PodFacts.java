package dev.claudejob.controller.run.observe;

import static java.util.Objects.requireNonNullElse;

import dev.claudejob.api.run.PodTrouble;
import dev.claudejob.controller.run.pod.PodFactory;
import dev.claudejob.core.status.Phase;
import dev.claudejob.core.status.Report;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a pod's own status proves. */
public record PodFacts(Pod pod) {
    private static final Duration ADMISSION = Duration.ofSeconds(10);
    private static final Set<String> ORDINARY_WAITS = Set.of("ContainerCreating", "PodInitializing");
    private static final Set<String> START_ERRORS = Set.of("StartError", "ContainerCannotRun");
    private static final Set<String> BAD_IMAGE = Set.of("InvalidImageName", "ErrImageNeverPull");
    private static final Pattern OWN_DISK_LIMIT = Pattern.compile(
            "ephemeral local storage usage exceeds|exceeded its local ephemeral storage limit|Usage of EmptyDir volume");
    private static final Pattern REGISTRY_SAID_NO = Pattern.compile(
            "code = NotFound|: not found|manifest unknown|401 Unauthorized|403 Forbidden|pull access denied");

    public String name() {
        return pod.getMetadata().getName();
    }

    public Instant createdAt() {
        return Instant.parse(pod.getMetadata().getCreationTimestamp());
    }

    /** A deleted pod on a silent node keeps its phase, and so has not ended. */
    public boolean ended() {
        return "Succeeded".equals(status().getPhase())
                || "Failed".equals(status().getPhase())
                || (pod.isMarkedForDeletion() && !scheduled());
    }

    boolean scheduled() {
        return pod.getSpec().getNodeName() != null;
    }

    boolean sidecarRunning() {
        return container(PodFactory.SIDECAR)
                .map(container -> container.getState().getRunning())
                .isPresent();
    }

    public boolean agentStarted() {
        return container(PodFactory.AGENT)
                        .filter(container -> container.getContainerID() != null)
                        .isPresent()
                && startError().isEmpty();
    }

    /** Only a kubelet can vouch that nothing started; the garbage collector ends a lost node's pods unseen. */
    boolean provablyNeverLaunched(Instant now) {
        boolean endedUnseen = disruption()
                .filter(condition -> "DeletionByPodGC".equals(condition.getReason()))
                .isPresent();
        // A kubelet that rejects a pod lists no containers, and after its own restart it can reject one that was
        // running.
        boolean sidecarNeverStarted = container(PodFactory.SIDECAR)
                .map(sidecar -> sidecar.getContainerID() == null
                        && sidecar.getLastState().getTerminated() == null
                        && sidecar.getRestartCount() == 0)
                .orElse(now.isBefore(createdAt().plus(ADMISSION)));
        return !scheduled()
                || (sidecarNeverStarted && !agentStarted() && !endedUnseen)
                || lastWords()
                        .filter(report -> report.summary().phase() == Phase.Pending)
                        .isPresent();
    }

    Optional<Report> lastWords() {
        return terminated(PodFactory.SIDECAR)
                .map(ContainerStateTerminated::getMessage)
                .flatMap(Report::parse);
    }

    boolean passedActiveDeadline() {
        return "DeadlineExceeded".equals(status().getReason());
    }

    /** As opposed to an eviction for the node's disk, which any pod may have filled. */
    boolean outgrewItsDisk() {
        return "Evicted".equals(status().getReason())
                && OWN_DISK_LIMIT.matcher(String.valueOf(status().getMessage())).find();
    }

    /** The runtime's words. Any other termination message of the agent is its own, unmasked, and is never quoted. */
    Optional<PodTrouble> startError() {
        return terminated(PodFactory.AGENT)
                .or(() -> container(PodFactory.AGENT)
                        .filter(agent -> agent.getState().getRunning() == null)
                        .map(ContainerStatus::getLastState)
                        .map(ContainerState::getTerminated))
                .filter(end -> START_ERRORS.contains(String.valueOf(end.getReason())))
                .map(end -> PodTrouble.of(end.getReason(), end.getMessage()));
    }

    String howLost() {
        if (status().getReason() != null) {
            return PodTrouble.of(status().getReason(), status().getMessage()).describe();
        }
        return disruption()
                .map(condition -> PodTrouble.of(condition.getReason(), condition.getMessage())
                        .describe())
                .orElse(
                        pod.isMarkedForDeletion()
                                ? "it was deleted"
                                : terminated(PodFactory.AGENT)
                                        .map(end -> "its agent ended as " + end.getReason())
                                        .orElse("its launcher was killed"));
    }

    Optional<PodTrouble> trouble() {
        Optional<PodTrouble> unscheduled = status().getConditions().stream()
                .filter(condition -> condition.getType().equals("PodScheduled")
                        && condition.getStatus().equals("False"))
                .map(condition -> PodTrouble.of(condition.getReason(), condition.getMessage()))
                .findFirst();
        return unscheduled
                .or(this::startError)
                .or(() -> containers()
                        .flatMap(container ->
                                Stream.ofNullable(container.getState().getWaiting()))
                        .filter(waiting -> waiting.getReason() != null && !ORDINARY_WAITS.contains(waiting.getReason()))
                        .map(waiting -> PodTrouble.of(waiting.getReason(), waiting.getMessage()))
                        .findFirst());
    }

    static boolean pullingImage(PodTrouble trouble) {
        return trouble.reason().equals("ErrImagePull") || trouble.reason().equals("ImagePullBackOff");
    }

    /** Whether waiting cannot mend it. */
    static boolean permanent(PodTrouble trouble) {
        return BAD_IMAGE.contains(trouble.reason())
                || START_ERRORS.contains(trouble.reason())
                || (pullingImage(trouble)
                        && REGISTRY_SAID_NO.matcher(trouble.message()).find());
    }

    private Optional<PodCondition> disruption() {
        return status().getConditions().stream()
                .filter(condition -> condition.getType().equals("DisruptionTarget")
                        && condition.getStatus().equals("True"))
                .findFirst();
    }

    private Optional<ContainerStateTerminated> terminated(String name) {
        return container(name).map(container -> container.getState().getTerminated());
    }

    private Optional<ContainerStatus> container(String name) {
        return containers()
                .filter(container -> container.getName().equals(name))
                .findFirst();
    }

    private Stream<ContainerStatus> containers() {
        return Stream.concat(status().getInitContainerStatuses().stream(), status().getContainerStatuses().stream())
                .filter(container -> container.getState() != null);
    }

    private PodStatus status() {
        return requireNonNullElse(pod.getStatus(), new PodStatus());
    }
}
