package dev.claudejob.controller.owner;

import dev.claudejob.api.OwnerStatus;
import dev.claudejob.api.Resource;
import dev.claudejob.api.job.ContentHash;
import dev.claudejob.api.run.ClaudeRun;
import dev.claudejob.api.run.RunOrder;
import dev.claudejob.api.run.RunSpec;
import dev.claudejob.controller.Services;
import dev.claudejob.controller.cluster.Metadata;
import dev.claudejob.core.schedule.Schedule;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The runs of a job or a suite. */
public final class OwnedRuns {
    private OwnedRuns() {}

    /** Oldest first. */
    public static List<ClaudeRun> gather(Services services, Resource<?, ?> owner, OwnerStatus recorded) {
        List<ClaudeRun> cached = services.caches().runsOf(owner);
        Set<String> names = cached.stream().map(ClaudeRun::name).collect(Collectors.toSet());
        // An active run that the cache lacks is either deleted or too new for it; only the server knows which.
        Stream<ClaudeRun> uncached = recorded.activeRuns().stream()
                .filter(name -> !names.contains(name))
                .flatMap(name -> services.api().get(ClaudeRun.class, owner.namespace(), name).stream());
        return Stream.concat(cached.stream(), uncached)
                .filter(run -> run.getSpec() != null)
                .sorted(RunOrder.OLDEST_FIRST)
                .toList();
    }

    public static List<ClaudeRun> plus(List<ClaudeRun> runs, ClaudeRun added) {
        return Stream.concat(runs.stream().filter(run -> !run.name().equals(added.name())), Stream.of(added))
                .sorted(RunOrder.OLDEST_FIRST)
                .toList();
    }

    public static long count(List<ClaudeRun> runs, OwnerStatus recorded) {
        return Math.max(
                recorded.runCount(),
                runs.isEmpty() ? 0 : runs.getLast().getSpec().origin().number());
    }

    /** The owner's own labels are not copied: Argo CD would prune a run that had them. */
    public static ClaudeRun describe(Resource<?, ?> owner, RunSpec spec) {
        var run = new ClaudeRun();
        run.setMetadata(new ObjectMetaBuilder()
                .withNamespace(owner.namespace())
                .withName(nameOf(owner, spec))
                .withLabels(Map.of(spec.origin().ownerLabel(), owner.name()))
                .withOwnerReferences(Metadata.reference(owner))
                .build());
        run.setSpec(spec);
        return run;
    }

    /** It depends only on what is recorded, so that a reconcile repeated after a crash asks for the same run. */
    private static String nameOf(Resource<?, ?> owner, RunSpec run) {
        String uid = owner.getMetadata().getUid();
        long number = run.origin().number();
        return owner.name() + "-"
                + switch (run.origin().trigger()) {
                    case Schedule -> Long.toString(run.scheduledTime().getEpochSecond() / 60);
                    case Content, Request -> ContentHash.digest(uid + number, 8);
                    case Suite -> ContentHash.digest(uid, 4) + "-" + number;
                };
    }
}
