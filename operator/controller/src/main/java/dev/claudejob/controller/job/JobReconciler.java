package dev.claudejob.controller.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.claudejob.api.ClaudeJob;
import dev.claudejob.api.ClaudeRun;
import dev.claudejob.api.InvalidSpecException;
import dev.claudejob.api.JobStatus;
import dev.claudejob.api.ValidJob;
import dev.claudejob.controller.Api;
import dev.claudejob.controller.Events;
import dev.claudejob.controller.Settings;
import dev.claudejob.core.Times;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives a job the runs that it is due, and keeps its status and history. */
public final class JobReconciler implements Reconciler<ClaudeJob> {
    private static final long DEFAULT_HISTORY = 5;
    private static final Duration PROBLEM_RECHECK = Duration.ofSeconds(5);
    private static final Duration CONFIG_MAP_RECHECK = Duration.ofSeconds(30);

    /** Timers count elapsed time, so a long one would miss a correction of the clock. */
    private static final Duration LONGEST_TIMER = Duration.ofMinutes(10);

    private final KubernetesClient client;
    private final Settings settings;
    private final Events events;
    private final InstantSource clock;
    private @Nullable InformerEventSource<ClaudeRun, ClaudeJob> runCache;

    public JobReconciler(KubernetesClient client, Settings settings, Events events, InstantSource clock) {
        this.client = client;
        this.settings = settings;
        this.events = events;
        this.clock = clock;
    }

    @Override
    public List<EventSource<?, ClaudeJob>> prepareEventSources(EventSourceContext<ClaudeJob> context) {
        var runs = new InformerEventSource<ClaudeRun, ClaudeJob>(
                InformerEventSourceConfiguration.from(ClaudeRun.class, ClaudeJob.class)
                        .withNamespacesInheritedFromController()
                        .build(),
                context);
        runs.addIndexer(Api.BY_OWNER, Api::ownerUid);
        runCache = runs;
        return List.of(runs);
    }

    @Override
    public UpdateControl<ClaudeJob> reconcile(ClaudeJob job, Context<ClaudeJob> context) {
        return Api.reconcile(() -> {
            if (job.statusIsUnreadable()) {
                return Optional.empty();
            }
            Instant now = clock.instant();
            JobSnapshot snapshot = startDueRuns(gather(job), now);
            JobStatus status = JobReport.status(snapshot, now);
            if (!status.equals(job.getStatus())) {
                Api.writeStatus(context, new ClaudeJob(), status);
                announceProblem(snapshot, now);
            }
            prune(snapshot, now);
            return recheck(snapshot, status);
        });
    }

    private JobSnapshot gather(ClaudeJob job) {
        List<ClaudeRun> runs = ownedRuns(job);
        ValidJob valid = null;
        String prompt = null;
        try {
            settings.refuseOwnNamespace(job);
            valid = ValidJob.of(job.readableSpec());
            prompt = Prompts.read(client, job);
            Starts.requestedDuration(job);
            return JobSnapshot.of(job, runs, valid, prompt, null);
        } catch (InvalidSpecException e) {
            return JobSnapshot.of(job, runs, valid, prompt, JobSnapshot.Problem.of(e));
        }
    }

    private List<ClaudeRun> ownedRuns(ClaudeJob job) {
        List<ClaudeRun> cached =
                requireNonNull(runCache).byIndex(Api.BY_OWNER, job.getMetadata().getUid());
        // An active run that the cache lacks is either deleted or too new for it; only the server knows which.
        Stream<ClaudeRun> uncached = job.status().activeRuns().stream()
                .filter(name -> cached.stream().noneMatch(run -> run.name().equals(name)))
                .flatMap(name -> Stream.ofNullable(client.resources(ClaudeRun.class)
                        .inNamespace(job.getMetadata().getNamespace())
                        .withName(name)
                        .get()));
        return Stream.concat(cached.stream(), uncached)
                .filter(run -> run.getSpec() != null)
                .toList();
    }

    /** A crash after a create loses nothing: the next reconcile finds the run, or asks for the same name. */
    private JobSnapshot startDueRuns(JobSnapshot gathered, Instant now) {
        JobSnapshot snapshot = gathered;
        for (Optional<ClaudeRun> due = Starts.next(snapshot, now); due.isPresent(); due = Starts.next(snapshot, now)) {
            Api.confirmCurrent(client, snapshot.job());
            try {
                snapshot = snapshot.plus(Api.createOrFind(client, due.get(), snapshot.job()));
            } catch (KubernetesClientException e) {
                if (!Api.refused(e)) {
                    throw e;
                }
                return snapshot.with(new JobSnapshot.Problem(
                        "RunRefused",
                        "The cluster refused the run, which is asked for again until that is mended: "
                                + Api.explain(e)));
            }
        }
        return snapshot;
    }

    private void announceProblem(JobSnapshot snapshot, Instant now) {
        JobSnapshot.Problem problem = snapshot.problem();
        ClaudeJob job = snapshot.job();
        if (problem != null
                && job.status().conditions().stream()
                        .noneMatch(condition -> problem.message().equals(condition.getMessage()))) {
            events.emit(
                    job.getMetadata().getNamespace(),
                    Api.reference(job),
                    true,
                    problem.reason(),
                    problem.message(),
                    now);
        }
    }

    private void prune(JobSnapshot snapshot, Instant now) {
        if (snapshot.valid() != null) {
            long limit = requireNonNullElse(snapshot.valid().spec().historyLimit(), DEFAULT_HISTORY);
            new RunRecord(snapshot, now)
                    .surplus(limit)
                    .forEach(run -> client.resource(run).delete());
        }
    }

    private Optional<Duration> recheck(JobSnapshot snapshot, JobStatus status) {
        if (snapshot.valid() == null) {
            return Optional.empty();
        }
        if (snapshot.problem() != null) {
            return Optional.of(PROBLEM_RECHECK);
        }
        if (status.nextRunTime() != null) {
            Instant now = clock.instant();
            return Optional.of(Times.elapsed(now, Times.earlier(status.nextRunTime(), now.plus(LONGEST_TIMER))));
        }
        return snapshot.valid().spec().promptFrom() == null ? Optional.empty() : Optional.of(CONFIG_MAP_RECHECK);
    }
}
