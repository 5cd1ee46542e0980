package dev.claudejob.controller.run.observe;

import dev.claudejob.api.job.JobSpec;
import dev.claudejob.api.run.ClaudeRun;
import dev.claudejob.api.run.PodTrouble;
import dev.claudejob.controller.Services;
import dev.claudejob.controller.cluster.Api;
import dev.claudejob.controller.run.RunSnapshot;
import dev.claudejob.core.status.Report;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers what is known of runs' pods, and wakes the run reconciler when a sidecar speaks. */
public final class PodObserver {
    private static final Duration SLOW_START = Duration.ofSeconds(3);

    /** Between the API server's clock and ours. */
    private static final Duration CLOCK_SKEW = Duration.ofSeconds(10);

    private final Services services;
    private final KubernetesClient client;
    private final Map<String, LogFollower> followersByPodUid = new ConcurrentHashMap<>();
    private final Set<String> triedRunUids = ConcurrentHashMap.newKeySet();

    public PodObserver(Services services) {
        this.services = services;
        this.client = services.client();
        services.caches().pods.onChange(change -> {
            if (change.deleted()) {
                forget(change.latest());
            }
        });
        services.caches().runs.onChange(change -> {
            if (change.deleted()) {
                triedRunUids.remove(change.latest().getMetadata().getUid());
            }
        });
    }

    public Pod create(ClaudeRun run, Pod pod) {
        if (!untouched(run)) {
            Api.confirmCurrent(client, run);
        }
        triedRunUids.add(run.getMetadata().getUid());
        return services.createOrFind(pod, run);
    }

    /** No earlier leader has seen such a run and this one has not tried to give it a pod, so the server need not be asked about either. */
    private boolean untouched(ClaudeRun run) {
        return Api.createdAt(run).minus(CLOCK_SKEW).isAfter(services.caches().syncedAt())
                && run.status().podName() == null
                && !triedRunUids.contains(run.getMetadata().getUid());
    }

    /** The run's newest pod, even one that was created just before a crash and never recorded. */
    public RunSnapshot.@Nullable Observed observe(ClaudeRun run, Instant now) {

        if (untouched(run)) {
            return null;
        }
        String recordedName = run.status().podName();
        Optional<PodFacts> recorded = Optional.ofNullable(recordedName).flatMap(name -> find(run, name));
        Optional<RunSnapshot.Observed> observed = recorded.map(pod -> listen(run, pod, now));
        boolean mayHaveSuccessor = recorded.map(PodFacts::ended).orElse(true)
                && observed.map(RunSnapshot.Observed::heard)
                        .filter(report -> report.summary().phase().finished())
                        .isEmpty();
        Optional<PodFacts> successor =
                mayHaveSuccessor ? find(run, RunSnapshot.podAfter(run, recordedName)) : Optional.empty();
        return successor.map(pod -> listen(run, pod, now)).or(() -> observed).orElse(null);
    }

    public void release(Pod pod) {
        PodHold.release(client, pod);
        forget(pod);
    }

    /** Only the server can say that a pod does not exist. */
    private Optional<PodFacts> find(ClaudeRun run, String name) {
        return services.caches().podsOf(run).stream()
                .filter(pod -> pod.getMetadata().getName().equals(name))
                .findFirst()
                .or(() -> Optional.ofNullable(client.pods()
                        .inNamespace(run.getMetadata().getNamespace())
                        .withName(name)
                        .get()))
                .filter(pod -> pod.hasOwnerReferenceFor(run))
                .map(PodFacts::new);
    }

    private RunSnapshot.Observed listen(ClaudeRun run, PodFacts pod, Instant now) {

        LogFollower follower = followersByPodUid.computeIfAbsent(
                pod.pod().getMetadata().getUid(),
                _ -> new LogFollower(
                        client,
                        pod.pod(),
                        services.clock(),
                        () -> services.caches().runs.wake(run.namespace(), run.name())));
        Report followed = follower.newest();
        if (pod.ended() && pod.scheduled() && (followed == null || followed.settledAt() == null)) {
            follower.readToEnd();
        } else if (!pod.ended() && pod.sidecarRunning()) {
            follower.follow();
        }
        // On a tie the log's line wins, since the termination message is a short form.
        Report heard = Stream.concat(Stream.ofNullable(follower.newest()), pod.lastWords().stream())
                .reduce((logged, last) -> last.number() > logged.number() ? last : logged)
                .orElse(null);
        return new RunSnapshot.Observed(
                pod, heard, follower.heardAt(), heard == null ? mountWarning(run, pod, now) : null);
    }

    /** A volume that cannot be mounted shows only in events. */
    private @Nullable PodTrouble mountWarning(ClaudeRun run, PodFacts pod, Instant now) {
        JobSpec spec = run.getSpec().template();
        boolean hasOwnVolumes = spec.claimName() != null
                || spec.workspaceOptions().git() != null
                || spec.transcriptOptions().claimName() != null
                || spec.podOptions().volumes() != null;
        if (!hasOwnVolumes
                || !pod.scheduled()
                || pod.sidecarRunning()
                || now.isBefore(pod.createdAt().plus(SLOW_START))) {
            return null;
        }
        List<Event> warnings = client.v1()
                .events()
                .inNamespace(run.getMetadata().getNamespace())
                .withFields(Map.of("involvedObject.uid", pod.pod().getMetadata().getUid(), "type", "Warning"))
                .list()
                .getItems();
        return warnings.stream()
                .filter(event ->
                        Set.of("FailedMount", "FailedAttachVolume").contains(String.valueOf(event.getReason())))
                .map(event -> PodTrouble.of(event.getReason(), event.getMessage()))
                .reduce((_, later) -> later)
                .orElse(null);
    }

    public void forget(Pod pod) {
        LogFollower follower = followersByPodUid.remove(pod.getMetadata().getUid());
        if (follower != null) {
            follower.close();
        }
    }
}
