package dev.claudejob.controller.run;

import static java.util.Objects.requireNonNull;

import dev.claudejob.api.ClaudeRun;
import dev.claudejob.api.InvalidSpecException;
import dev.claudejob.api.RunStatus;
import dev.claudejob.api.ValidJob;
import dev.claudejob.controller.Api;
import dev.claudejob.controller.Events;
import dev.claudejob.controller.OperatorMetrics;
import dev.claudejob.controller.Settings;
import dev.claudejob.core.Times;
import dev.claudejob.core.status.Reason;
import dev.claudejob.core.status.Report;
import dev.claudejob.core.status.Standing;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives a run its pods, and writes what they report into its status. */
public final class RunReconciler implements Reconciler<ClaudeRun> {
    private static final Logger LOG = LoggerFactory.getLogger(RunReconciler.class);
    private static final Duration STOPPING_RECHECK = Duration.ofSeconds(5);

    /** The verdicts that the operator reaches while the pod may be alive. After the sidecar's, a pod ends itself. */
    private static final Set<Reason> ABANDONS_POD = Set.of(Reason.PodCannotStart, Reason.PodLost, Reason.Cancelled);

    private final KubernetesClient client;
    private final Settings settings;
    private final Events events;
    private final OperatorMetrics metrics;
    private final InstantSource clock;
    private @Nullable PodWatch podWatch;

    public RunReconciler(
            KubernetesClient client, Settings settings, Events events, OperatorMetrics metrics, InstantSource clock) {
        this.client = client;
        this.settings = settings;
        this.events = events;
        this.metrics = metrics;
        this.clock = clock;
    }

    @Override
    public List<EventSource<?, ClaudeRun>> prepareEventSources(EventSourceContext<ClaudeRun> context) {
        var runs = context.getPrimaryCache();
        runs.addIndexer(Api.BY_OWNER, Api::ownerUid);
        metrics.watchActive(runs::list);
        podWatch = new PodWatch(context, clock);
        return podWatch.eventSources();
    }

    @Override
    public UpdateControl<ClaudeRun> reconcile(ClaudeRun run, Context<ClaudeRun> context) {
        return Api.reconcile(() -> {
            if (run.statusIsUnreadable()) {
                return Optional.empty();
            }
            if (run.finished()) {
                releasePods(run, run.status());
                return Optional.empty();
            }
            Instant now = clock.instant();
            ValidJob job;
            try {
                settings.refuseOwnNamespace(run);
                job = ValidJob.of(run.readableSpec().template());
            } catch (InvalidSpecException e) {
                record(
                        context,
                        run.status().endedWith(Standing.failed(Reason.PodCannotStart, e.getMessage()), now),
                        now);
                return Optional.empty();
            }
            var snapshot = new RunSnapshot(run, job, siblings(run, context), pods().observe(run, now));
            return act(snapshot, RunRules.decide(snapshot, now), context, now)
                    .map(at -> Times.elapsed(clock.instant(), at));
        });
    }

    /** @return when to look again */
    private Optional<Instant> act(RunSnapshot snapshot, RunDecision decision, Context<ClaudeRun> context, Instant now) {
        ClaudeRun run = snapshot.run();
        return switch (decision) {
            case RunDecision.Show(Report report, Instant recheckAt) -> {
                record(context, RunStatus.of(run, snapshot.placement(), report), now);
                yield Optional.of(recheckAt);
            }
            case RunDecision.Finish(Report report) -> {
                record(context, RunStatus.of(run, snapshot.placement(), report), now);
                Optional.ofNullable(snapshot.pod())
                        .ifPresent(pod -> pods().forget(pod.facts().pod()));
                yield Optional.empty();
            }
            case RunDecision.StopPod(Report report) -> {
                // Recorded first: after a crash, a deleted pod with no such record would be replaced.
                record(context, RunStatus.of(run, snapshot.placement(), report), now);
                delete(requireNonNull(snapshot.pod()).facts());
                yield Optional.of(now.plus(STOPPING_RECHECK));
            }
            case RunDecision.NewPod wanted -> createPod(snapshot, wanted, context, now);
        };
    }

    /** A crash after the create loses nothing: the finalizer keeps the pod until a later reconcile finds it. */
    private Optional<Instant> createPod(
            RunSnapshot snapshot, RunDecision.NewPod wanted, Context<ClaudeRun> context, Instant now) {
        ClaudeRun run = snapshot.run();
        Api.confirmCurrent(client, run);
        String name = RunSnapshot.podAfter(run, snapshot.placement().podName());
        Pod pod;
        try {
            pod = Api.createOrFind(
                    client,
                    PodFactory.build(run, name, Plans.of(run, snapshot.job(), settings, wanted, now), settings),
                    run);
        } catch (KubernetesClientException e) {
            if (!Api.refused(e)) {
                throw e;
            }
            // A terminating namespace waits for its pods, so a run there must end and let go of its own.
            boolean terminating = Api.namespaceTerminating(e);

            return act(
                    snapshot,
                    PodStart.refused(snapshot, Api.explain(e), terminating || Api.invalid(e), now),
                    context,
                    now);
        }
        var report = new Report(0, wanted.standing(), wanted.inherited(), null, null);
        record(context, RunStatus.of(run, snapshot.placement(new PodFacts(pod)), report), now);
        return Optional.of(now.plusSeconds(5));
    }

    private void record(Context<ClaudeRun> context, RunStatus status, Instant now) {
        ClaudeRun run = context.getPrimaryResource();
        RunStatus before = run.status();
        if (!status.equals(run.getStatus())) {
            Api.writeStatus(context, new ClaudeRun(), status);
            metrics.statusChanged(run.getMetadata().getNamespace(), before, status);
            if (status.phase() != before.phase() || status.reason() != before.reason()) {
                siblings(run, context).forEach(pods()::wake);
                announce(run, status, now);
            }
        }
        releasePods(run, status);
    }

    private void announce(ClaudeRun run, RunStatus status, Instant now) {
        if (status.reason() == Reason.Starting) {
            return;
        }
        String namespace = run.getMetadata().getNamespace();
        LOG.info("{}/{}: {}/{}", namespace, run.name(), status.phase(), status.reason());
        boolean warning = !Set.of(Reason.Working, Reason.Completed, Reason.WaitingForPrevious)
                .contains(status.reason());
        events.emit(namespace, Api.reference(run), warning, status.reason().name(), status.message(), now);
        Api.owner(run)
                .ifPresent(job -> events.emit(
                        namespace, job, warning, status.reason().name(), run.name() + ": " + status.message(), now));
    }

    /** Lets go of each pod whose outcome the given status, already written, holds. */
    private void releasePods(ClaudeRun run, RunStatus status) {
        for (Pod pod : pods().held(run)) {
            var facts = new PodFacts(pod);
            boolean finished = status.phase().finished();
            if (finished && ABANDONS_POD.contains(status.reason()) && !facts.ended()) {
                delete(facts);
            }
            if (finished || RunSnapshot.podNumber(facts.name()) < RunSnapshot.podNumber(status.podName())) {
                pods().release(pod);
            }
        }
    }

    private void delete(PodFacts pod) {
        if (!pod.pod().isMarkedForDeletion()) {
            client.resource(pod.pod()).delete();
        }
    }

    /** The index lags behind this reconciler's own writes; looking each run up by name does not. */
    private static List<ClaudeRun> siblings(ClaudeRun run, Context<ClaudeRun> context) {
        var cache = context.getPrimaryCache();
        return Api.ownerUid(run).stream()
                .flatMap(job -> cache.byIndex(Api.BY_OWNER, job).stream())
                .flatMap(other -> cache.get(ResourceID.fromResource(other)).stream())
                .filter(other -> !other.name().equals(run.name())
                        && other.getSpec() != null
                        && !other.finished()
                        && !other.isMarkedForDeletion())
                .toList();
    }

    private PodWatch pods() {
        return requireNonNull(podWatch);
    }
}
