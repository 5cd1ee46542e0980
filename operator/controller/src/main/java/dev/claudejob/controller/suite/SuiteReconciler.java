package dev.claudejob.controller.suite;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.claudejob.api.InvalidSpecException;
import dev.claudejob.api.Prompts;
import dev.claudejob.api.run.ClaudeRun;
import dev.claudejob.api.suite.ClaudeSuite;
import dev.claudejob.api.suite.SuiteSpec;
import dev.claudejob.api.suite.SuiteStatus;
import dev.claudejob.api.suite.ValidSuite;
import dev.claudejob.controller.ResourceReconciler;
import dev.claudejob.controller.Services;
import dev.claudejob.controller.cluster.Metadata;
import dev.claudejob.controller.owner.OwnedRuns;
import dev.claudejob.controller.owner.Problem;
import dev.claudejob.controller.owner.Slots;
import dev.claudejob.core.Times;
import dev.claudejob.core.status.Phase;
import dev.claudejob.core.status.Reason;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Gives a suite's trials their runs, and keeps its scores. */
public final class SuiteReconciler implements ResourceReconciler<ClaudeSuite> {

    /** Checking and hashing 1,000 cases is too much to repeat each time that a run changes. */
    private record Checked(long generation, Instant goodUntil, ValidSuite suite) {}

    private final Services services;
    private final Map<String, Checked> checkedByUid = new ConcurrentHashMap<>();

    public SuiteReconciler(Services services) {
        this.services = services;
        services.caches().suites.onDelete(checkedByUid::remove);
    }

    @Override
    public Optional<Instant> reconcile(ClaudeSuite suite, Instant now) {
        if (suite.statusIsUnreadable()) {
            return Optional.empty();
        }
        Checked checked;
        try {
            checked = check(suite, now);
        } catch (InvalidSpecException e) {
            write(suite, SuiteReport.invalid(suite, Problem.of(e), now), now);
            return Optional.of(now.plus(Problem.RECHECK));
        }
        Instant recheckAt = advance(
                new SuiteSnapshot(suite, checked.suite, OwnedRuns.gather(services, suite, suite.status())), now);
        return Optional.of(Times.earlier(recheckAt, checked.goodUntil));
    }

    private Checked check(ClaudeSuite suite, Instant now) {
        services.settings().refuseOwnNamespace(suite);
        Slots.requestedDuration(suite);
        Checked checked = checkedByUid.get(suite.getMetadata().getUid());
        if (checked == null || checked.generation != suite.generation() || Times.reached(now, checked.goodUntil)) {
            SuiteSpec spec = suite.readableSpec();
            boolean readsConfigMaps = spec.cases().stream().anyMatch(one -> one.promptFrom() != null);
            checked = new Checked(
                    suite.generation(),
                    readsConfigMaps ? now.plus(Prompts.RECHECK) : Instant.MAX,
                    ValidSuite.of(spec, services.prompts(suite.namespace())));
            checkedByUid.put(suite.getMetadata().getUid(), checked);
        }
        return checked;
    }

    /** @return when to look again */
    private Instant advance(SuiteSnapshot snapshot, Instant now) {
        Optional<ExecutionStart> start = ExecutionStart.next(snapshot, now);
        if (start.isPresent()) {
            SuiteStep starting = SuiteStep.pause(Phase.Pending, Reason.Starting, "The execution is starting.", null);
            write(
                    snapshot.suite(),
                    SuiteReport.executing(
                            snapshot,
                            ExecutionProgress.of(snapshot, start.get(), now),
                            start.get(),
                            starting,
                            null,
                            now),
                    now);
            return now;
        }
        if (!snapshot.suite().status().underWay()) {
            SuiteStatus status = SuiteReport.idle(snapshot, now);
            write(snapshot.suite(), status, now);
            return requireNonNullElse(status.nextRunTime(), Instant.MAX);
        }
        return execute(snapshot, now);
    }

    /** Each create is decided anew: after a crash it may find a run that serves another trial. */
    private Instant execute(SuiteSnapshot gathered, Instant now) {
        SuiteSnapshot snapshot = gathered;
        ExecutionProgress progress = ExecutionProgress.of(snapshot);
        SuiteStep step = SuiteRules.decide(snapshot, progress, now);
        Problem problem = null;
        if (step.start() != null) {
            services.confirmCurrent(ClaudeSuite.class, snapshot.suite());
        }
        try {
            while (step.start() != null) {
                ClaudeRun run = services.createOrFind(
                        ClaudeRun.class, SuiteRuns.next(snapshot, progress, step.start(), now), snapshot.suite());
                snapshot = snapshot.plus(run);
                progress.add(run);
                step = SuiteRules.decide(snapshot, progress, now);
            }
        } catch (KubernetesClientException e) {
            problem = Problem.ofRefusedRun(e);
        }
        write(snapshot.suite(), SuiteReport.executing(snapshot, progress, null, step, problem, now), now);
        progress.surplus().forEach(services.api()::delete);
        // A request or a slot may have been waiting for the end.
        return step.phase().finished()
                ? now
                : problem != null ? now.plus(Problem.RECHECK) : requireNonNullElse(step.recheckAt(), Instant.MAX);
    }

    private void write(ClaudeSuite suite, SuiteStatus status, Instant now) {
        if (status.equals(suite.getStatus())) {
            return;
        }
        services.writeStatus(services.caches().suites, suite, new ClaudeSuite(), status);
        Reason reason = requireNonNull(status.reason());
        if (reason != suite.status().reason()) {
            services.events()
                    .emit(suite.namespace(), Metadata.reference(suite), reason, requireNonNull(status.message()), now);
        }
    }
}
