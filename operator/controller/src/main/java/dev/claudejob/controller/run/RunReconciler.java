package dev.claudejob.controller.run;

import static java.util.Objects.requireNonNull;

import dev.claudejob.api.InvalidSpecException;
import dev.claudejob.api.job.LockSpec;
import dev.claudejob.api.job.ValidJob;
import dev.claudejob.api.run.ClaudeRun;
import dev.claudejob.api.run.Placement;
import dev.claudejob.api.run.RunStatus;
import dev.claudejob.controller.Services;
import dev.claudejob.controller.Settings;
import dev.claudejob.controller.cluster.Api;
import dev.claudejob.controller.early.PreparedRuns;
import dev.claudejob.controller.metrics.OperatorMetrics;
import dev.claudejob.controller.run.admission.Locks;
import dev.claudejob.controller.run.admission.Neighbours;
import dev.claudejob.controller.run.observe.PodFacts;
import dev.claudejob.controller.run.observe.PodObserver;
import dev.claudejob.controller.run.observe.PodStart;
import dev.claudejob.controller.run.pod.Plans;
import dev.claudejob.controller.run.pod.PodFactory;
import dev.claudejob.core.Times;
import dev.claudejob.core.status.Phase;
import dev.claudejob.core.status.Reason;
import dev.claudejob.core.status.Report;
import dev.claudejob.core.status.StatusSummary;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Gives a run its pods, and writes what they report into its status. */
public final class RunReconciler implements Reconciler<ClaudeRun> {
    private static final Duration STOPPING_RECHECK = Duration.ofSeconds(5);

    /** The verdicts that the operator reaches while the pod may be alive. After the sidecar's, a pod ends itself. */
    private static final Set<Reason> ABANDONS_POD = Set.of(Reason.PodCannotStart, Reason.PodLost, Reason.Cancelled);

    private final Services services;
    private final PodObserver pods;
    private final RunStatusWriter log;

    /** Runs that name the same lock are admitted one at a time, or two could find it free. */
    private final List<Object> lockMonitors =
            Stream.generate(Object::new).limit(64).toList();

    public RunReconciler(Services services, OperatorMetrics metrics) {
        this.services = services;
        this.pods = new PodObserver(services);
        this.log = new RunStatusWriter(services, metrics);
    }

    @Override
    public List<EventSource<?, ClaudeRun>> prepareEventSources(EventSourceContext<ClaudeRun> context) {
        return services.caches().runs.attach(context);
    }

    @Override
    public UpdateControl<ClaudeRun> reconcile(ClaudeRun run, Context<ClaudeRun> context) {
        return Api.reconcile(() -> {
            if (run.statusIsUnreadable()) {
                return Optional.empty();
            }
            if (run.finished()) {
                record(context, run.status(), services.clock().instant());
                return Optional.empty();
            }
            LockSpec lock = run.getSpec() == null || Locks.holds(run)
                    ? null
                    : run.getSpec().template().lock();
            synchronized (
                    lock == null
                            ? run
                            : lockMonitors.get(
                                    Math.floorMod(Objects.hash(run.namespace(), lock.name()), lockMonitors.size()))) {
                return advance(run, context)
                        .map(at -> Times.elapsed(services.clock().instant(), at));
            }
        });
    }

    /** @return when to look again */
    private Optional<Instant> advance(ClaudeRun run, Context<ClaudeRun> context) {
        Instant now = services.clock().instant();
        ValidJob job;
        try {
            services.settings().refuseOwnNamespace(run);
            job = ValidJob.of(run.readableSpec().template());
        } catch (InvalidSpecException e) {
            record(
                    context,
                    run.status().endedWith(StatusSummary.failed(Reason.PodCannotStart, e.getMessage()), now),
                    now);
            return Optional.empty();
        }
        RunSnapshot.Observed pod = pods.observe(run, now);
        if (run.prepared() && pod == null) {
            if (PreparedRuns.outdated(
                    run,
                    job,
                    Api.owner(run).flatMap(owner -> services.caches().jobs.get(run.namespace(), owner.getName())),
                    now)) {
                services.client().resource(run).delete();
                return Optional.empty();
            }
            if (now.isBefore(run.getSpec().scheduledTime())) {
                return Optional.of(run.getSpec().scheduledTime());
            }
        }
        var snapshot = new RunSnapshot(run, job, Neighbours.gather(services, run, pod != null), pod);
        return act(snapshot, RunRules.decide(snapshot, now), context, now);
    }

    private Optional<Instant> act(RunSnapshot snapshot, RunDecision decision, Context<ClaudeRun> context, Instant now) {
        ClaudeRun run = snapshot.run();
        return switch (decision) {
            case RunDecision.Show(Report report, Placement placement, Instant recheckAt) -> {
                record(context, RunStatus.of(run, placement, report), now);
                yield Optional.of(recheckAt);
            }
            case RunDecision.Finish(Report report, Placement placement) -> {
                record(context, RunStatus.of(run, placement, report), now);
                Optional.ofNullable(snapshot.pod())
                        .ifPresent(pod -> pods.forget(pod.facts().pod()));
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
        Settings settings = services.settings();
        String name = RunSnapshot.podAfter(run, snapshot.placement().podName());
        Pod pod;
        try {
            pod = pods.create(
                    run, PodFactory.build(run, name, Plans.of(run, snapshot.job(), settings, wanted, now), settings));
        } catch (KubernetesClientException e) {
            if (!Api.refused(e)) {
                throw e;
            }
            // A terminating namespace waits for its pods, so a run there must end and let go of its own.
            return act(
                    snapshot,
                    PodStart.refused(snapshot, Api.explain(e), Api.namespaceTerminating(e) || Api.invalid(e), now),
                    context,
                    now);
        }
        var report = new Report(0, wanted.summary(), wanted.inherited(), null, null);
        record(context, RunStatus.of(run, snapshot.placement(new PodFacts(pod)), report), now);
        return Optional.of(now.plusSeconds(5));
    }

    /** Then lets go of each pod whose outcome that status holds. */
    private void record(Context<ClaudeRun> context, RunStatus status, Instant now) {
        log.record(context, status, now);
        ClaudeRun run = context.getPrimaryResource();
        boolean finished = status.phase().finished();
        for (Pod pod : services.caches().podsOf(run)) {
            var facts = new PodFacts(pod);
            if (finished && ((ABANDONS_POD.contains(status.reason()) && !facts.ended()) || nothingToSee(run, status))) {
                delete(facts);
            }
            if (finished || RunSnapshot.podNumber(facts.name()) < RunSnapshot.podNumber(status.podName())) {
                pods.release(pod);
            }
        }
    }

    /** A suite would otherwise leave thousands of pods behind. */
    private static boolean nothingToSee(ClaudeRun run, RunStatus status) {
        return status.phase() == Phase.Succeeded
                && run.getSpec().origin().suite() != null
                && !run.getSpec().template().transcriptOptions().logged();
    }

    private void delete(PodFacts pod) {
        if (!pod.pod().isMarkedForDeletion()) {
            services.client().resource(pod.pod()).delete();
        }
    }
}
