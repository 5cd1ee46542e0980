package dev.claudejob.controller.cluster;

import dev.claudejob.api.job.Chain;
import dev.claudejob.api.job.ClaudeJob;
import dev.claudejob.api.job.LockSpec;
import dev.claudejob.api.run.ClaudeRun;
import dev.claudejob.api.run.RunStatus;
import dev.claudejob.api.suite.ClaudeSuite;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;

/** What the operator has cached, the questions that reconcilers ask of it, and whom each change wakes. */
public final class Caches {
    private static final String BY_OWNER = "owner";
    private static final String ACTIVE_BY_OWNER = "active-owner";
    private static final String ACTIVE_BY_LOCK = "active-lock";
    private static final String ACTIVE_BY_UPSTREAM = "active-upstream";
    private static final String BY_UPSTREAM = "upstream";
    private static final String BY_BEFORE = "before";

    private final CountDownLatch unsynced = new CountDownLatch(4);

    public final ResourceCache<ClaudeJob> jobs = new ResourceCache<>(
            unsynced,
            Map.of(
                    BY_UPSTREAM,
                            job -> keys(
                                    job, Stream.ofNullable(job.getSpec()).flatMap(spec -> spec.upstreams().stream())),
                    BY_BEFORE,
                            job -> keys(
                                    job,
                                    Stream.ofNullable(job.getSpec())
                                            .flatMap(spec -> Stream.ofNullable(spec.before())))));

    public final ResourceCache<ClaudeRun> runs = new ResourceCache<>(
            unsynced,
            Map.of(
                    BY_OWNER, Api::ownerUid,
                    ACTIVE_BY_OWNER, run -> active(run) ? Api.ownerUid(run) : List.of(),
                    ACTIVE_BY_LOCK, run -> active(run) ? lockKeys(run) : List.of(),
                    ACTIVE_BY_UPSTREAM,
                            run -> active(run) ? keys(run, run.getSpec().template().upstreams().stream()) : List.of()));

    public final ResourceCache<ClaudeSuite> suites = new ResourceCache<>(unsynced, Map.of());

    /** Only those whose outcome is not yet in status. */
    public final ResourceCache<Pod> pods = new ResourceCache<>(unsynced, Map.of(BY_OWNER, Api::ownerUid));

    public Caches() {
        jobs.onChange(this::jobChanged);
        runs.onChange(this::runChanged);
        pods.onChange(change -> Api.owner(change.latest())
                .ifPresent(run -> runs.wake(change.latest().getMetadata().getNamespace(), run.getName())));
    }

    /** When this process began to act. */
    public Instant syncedAt() {
        return runs.syncedAt();
    }

    public List<ClaudeRun> runsOf(HasMetadata owner) {
        return runs.byIndex(BY_OWNER, owner.getMetadata().getUid());
    }

    public List<Pod> podsOf(ClaudeRun run) {
        return pods.byIndex(BY_OWNER, run.getMetadata().getUid());
    }

    /** The other unfinished runs of the same job. */
    public List<ClaudeRun> siblings(ClaudeRun run) {
        return run.getSpec().origin().suite() == null ? others(run, ACTIVE_BY_OWNER, Api.ownerUid(run)) : List.of();
    }

    /** The other unfinished runs that name the same lock. */
    public List<ClaudeRun> rivals(ClaudeRun run) {
        return others(run, ACTIVE_BY_LOCK, lockKeys(run));
    }

    /** Whether at least so many jobs have that slot next. */
    public boolean crowded(Instant slot, int least) {
        return jobs.all()
                        .filter(job -> slot.equals(job.status().nextRunTime()))
                        .limit(least)
                        .count()
                == least;
    }

    public Chain chain(String namespace) {
        return new Chain(
                name -> jobs.get(namespace, name).map(ClaudeJob::getSpec).orElse(null));
    }

    /** The names of the jobs that need this one, directly or not. */
    public Set<String> dependents(ClaudeJob job) {
        Set<String> found = new TreeSet<>();
        for (Deque<String> unvisited = new ArrayDeque<>(List.of(job.name())); !unvisited.isEmpty(); ) {
            jobs.byIndex(BY_UPSTREAM, key(job, unvisited.remove())).stream()
                    .map(ClaudeJob::name)
                    .filter(found::add)
                    .forEach(unvisited::add);
        }
        return found;
    }

    private void jobChanged(ResourceCache.Change<ClaudeJob> change) {
        ClaudeJob job = change.latest();
        runs.byIndex(ACTIVE_BY_UPSTREAM, key(job, job.name())).forEach(runs::wake);
        runsOf(job).stream().filter(ClaudeRun::prepared).forEach(runs::wake);
        if (change.before() == null || change.before().generation() != job.generation()) {
            dependents(job).forEach(name -> jobs.wake(job.namespace(), name));
            jobs.byIndex(BY_BEFORE, key(job, job.name())).forEach(jobs::wake);
        }
    }

    private void runChanged(ResourceCache.Change<ClaudeRun> change) {
        ClaudeRun run = change.latest();
        if (run.getSpec() == null) {
            return;
        }
        Api.owner(run)
                .ifPresent(owner -> (run.getSpec().origin().suite() == null ? jobs : suites)
                        .wake(run.namespace(), owner.getName()));
        RunStatus before = change.before() == null ? null : change.before().status();
        if (change.deleted()
                || (before != null
                        && (before.phase() != run.status().phase()
                                || before.reason() != run.status().reason()))) {
            Stream.concat(siblings(run).stream(), rivals(run).stream()).forEach(runs::wake);
        }
    }

    private List<ClaudeRun> others(ClaudeRun run, String index, List<String> keys) {
        return keys.stream()
                .flatMap(key -> runs.byIndex(index, key).stream())
                .filter(other -> !other.name().equals(run.name()) && active(other) && !other.prepared())
                .toList();
    }

    private static boolean active(ClaudeRun run) {
        return run.getSpec() != null && !run.finished() && !run.isMarkedForDeletion();
    }

    private static List<String> lockKeys(ClaudeRun run) {
        return keys(run, Optional.ofNullable(run.getSpec().template().lock()).map(LockSpec::name).stream());
    }

    private static List<String> keys(HasMetadata from, Stream<String> names) {
        return names.map(name -> key(from, name)).toList();
    }

    private static String key(HasMetadata from, String name) {
        return from.getMetadata().getNamespace() + "/" + name;
    }
}
