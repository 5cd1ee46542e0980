package dev.claudejob.controller.job;

import static java.util.Objects.requireNonNullElse;

import dev.claudejob.api.InvalidSpecException;
import dev.claudejob.api.job.Chain;
import dev.claudejob.api.job.ClaudeJob;
import dev.claudejob.api.job.JobStatus;
import dev.claudejob.api.job.ValidJob;
import dev.claudejob.api.run.ClaudeRun;
import dev.claudejob.controller.Services;
import dev.claudejob.controller.cluster.Api;
import dev.claudejob.controller.early.PreparedRuns;
import dev.claudejob.controller.notify.WebhookSender;
import dev.claudejob.controller.owner.OwnedRuns;
import dev.claudejob.controller.owner.Problem;
import dev.claudejob.controller.owner.Slots;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives a job the runs that it is due, and keeps its status, history and notifications. */
public final class JobReconciler implements Reconciler<ClaudeJob> {
    private static final long DEFAULT_HISTORY = 5;
    private static final Duration CONFIG_MAP_RECHECK = Duration.ofSeconds(30);

    private final Services services;
    private final WebhookSender sender;

    public JobReconciler(Services services, WebhookSender sender) {
        this.services = services;
        this.sender = sender;
    }

    @Override
    public List<EventSource<?, ClaudeJob>> prepareEventSources(EventSourceContext<ClaudeJob> context) {
        return services.caches().jobs.attach(context);
    }

    @Override
    public UpdateControl<ClaudeJob> reconcile(ClaudeJob job, Context<ClaudeJob> context) {
        return Api.reconcile(() -> {
            if (job.statusIsUnreadable()) {
                return Optional.empty();
            }
            Instant now = services.clock().instant();
            JobSnapshot snapshot = startDueRuns(gather(job), now);
            var history = new JobHistory(snapshot, now);
            JobStatus status = JobReport.status(snapshot, history, sender.undelivered(job), now);
            if (!status.equals(job.getStatus())) {
                services.yieldToCreates();
                services.writeStatus(services.caches().jobs, context, new ClaudeJob(), status);
                announceProblem(job, snapshot.problem(), now);
            }
            // Only what status holds is sent, so a crash can repeat a message but never lose one.
            sender.deliver(job, status.told().pending());
            prune(snapshot, history);
            return prepare(snapshot, history, now)
                    ? Optional.of(PreparedRuns.LEAD.multipliedBy(2))
                    : recheck(snapshot, status);
        });
    }

    private JobSnapshot gather(ClaudeJob job) {
        List<ClaudeRun> all = OwnedRuns.gather(services, job, job.status());
        List<ClaudeRun> runs = all.stream().filter(run -> !run.prepared()).toList();
        boolean prepared = runs.size() < all.size();
        ValidJob valid = null;
        JobSnapshot.Work work = null;
        JobSnapshot.Links links = JobSnapshot.Links.UNKNOWN;
        try {
            services.settings().refuseOwnNamespace(job);
            ValidJob parsed = ValidJob.of(job.readableSpec());
            links = links(job, parsed);
            valid = parsed;
            work = JobSnapshot.Work.of(
                    valid,
                    services.prompts(job.namespace())
                            .read("spec", job.getSpec().prompt(), job.getSpec().promptFrom()));
            Slots.requestedDuration(job);
            services.settings().refuseUnknownTargets(job.getSpec().targets());
            return new JobSnapshot(job, runs, prepared, valid, work, links, null);
        } catch (InvalidSpecException e) {
            return new JobSnapshot(job, runs, prepared, valid, work, links, Problem.of(e));
        }
    }

    private JobSnapshot.Links links(ClaudeJob job, ValidJob valid) {
        Chain chain = services.caches().chain(job.namespace());
        chain.refuseCycle(job.name());
        Set<String> downstream = services.caches().dependents(job);
        Optional.ofNullable(valid.spec().before()).ifPresent(downstream::add);
        return new JobSnapshot.Links(
                chain.deadline(valid).orElse(null), chain.absentUpstreams(valid.spec()), List.copyOf(downstream));
    }

    /** A crash after a create loses nothing: the next reconcile finds the run, or asks for the same name. */
    private JobSnapshot startDueRuns(JobSnapshot snapshot, Instant now) {
        Optional<ClaudeRun> due = DueRuns.next(snapshot, new JobHistory(snapshot, now), now);
        if (due.isEmpty()) {
            return snapshot;
        }
        Api.confirmCurrent(services.client(), snapshot.job());
        try {
            return startDueRuns(snapshot.plus(services.createOrFind(due.get(), snapshot.job())), now);
        } catch (KubernetesClientException e) {
            return snapshot.with(Problem.ofRefusedRun(e));
        }
    }

    /** @return whether a prepared run exists, whose next change will wake this job */
    private boolean prepare(JobSnapshot snapshot, JobHistory history, Instant now) {
        Optional<ClaudeRun> ahead = DueRuns.ahead(snapshot, history, now)
                .filter(run -> services.caches().crowded(run.getSpec().scheduledTime(), PreparedRuns.CROWD));
        try {
            ahead.ifPresent(run -> services.createOrFind(run, snapshot.job()));
        } catch (KubernetesClientException askedForAgainAtTheSlot) {
            return false;
        }
        return snapshot.prepared() || ahead.isPresent();
    }

    private void announceProblem(ClaudeJob job, @Nullable Problem problem, Instant now) {
        if (problem != null
                && job.status().conditions().stream()
                        .noneMatch(condition -> problem.message().equals(condition.getMessage()))) {
            services.events().emit(job.namespace(), Api.reference(job), problem.reason(), problem.message(), now);
        }
    }

    private void prune(JobSnapshot snapshot, JobHistory history) {
        if (snapshot.valid() != null) {
            history.surplus(requireNonNullElse(snapshot.valid().spec().historyLimit(), DEFAULT_HISTORY))
                    .forEach(run -> services.client().resource(run).delete());
        }
    }

    private Optional<Duration> recheck(JobSnapshot snapshot, JobStatus status) {
        if (snapshot.valid() == null || snapshot.links().deadline() == null) {
            return Optional.empty();
        }
        if (snapshot.problem() != null) {
            return Optional.of(Problem.RECHECK);
        }
        if (status.nextRunTime() != null) {
            Instant now = services.clock().instant();
            Instant prepareAt = status.nextRunTime().minus(PreparedRuns.LEAD);
            return Optional.of(Slots.timer(now, now.isBefore(prepareAt) ? prepareAt : status.nextRunTime()));
        }
        return snapshot.valid().spec().promptFrom() == null ? Optional.empty() : Optional.of(CONFIG_MAP_RECHECK);
    }
}
