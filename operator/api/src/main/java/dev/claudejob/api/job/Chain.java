package dev.claudejob.api.job;

import static java.util.Objects.requireNonNull;

import dev.claudejob.api.Fields;
import dev.claudejob.api.InvalidSpecException;
import dev.claudejob.core.Text;
import dev.claudejob.core.schedule.DeadlineRule;
import dev.claudejob.core.schedule.Schedule;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How the jobs of one namespace depend on each other.
 *
 * @param specs gives a job's spec by name, or null if there is no such job
 */
public record Chain(Function<String, @Nullable JobSpec> specs) {
    /** Empty while the job that {@code deadline.before} names does not exist. */
    public Optional<DeadlineRule> deadline(ValidJob job) {
        String before = job.spec().before();
        if (before == null) {
            return Optional.ofNullable(job.ownDeadline());
        }
        return Optional.ofNullable(specs.apply(before))
                .map(other -> new DeadlineRule.NextOf(scheduleOf(before, other)));
    }

    public List<String> absentUpstreams(JobSpec spec) {
        return spec.upstreams().stream()
                .filter(name -> specs.apply(name) == null)
                .toList();
    }

    public void refuseCycle(String name) {
        // Breadth first, so that the shortest cycle is the one named.
        Map<String, String> neededBy = new HashMap<>();
        Deque<String> unvisited = new ArrayDeque<>(List.of(name));
        while (!unvisited.isEmpty() && !neededBy.containsKey(name)) {
            String job = unvisited.remove();
            Stream.ofNullable(specs.apply(job))
                    .flatMap(spec -> spec.upstreams().stream())
                    .forEach(upstream -> {
                        if (neededBy.putIfAbsent(upstream, job) == null) {
                            unvisited.add(upstream);
                        }
                    });
        }
        if (neededBy.containsKey(name)) {
            Deque<String> cycle = new ArrayDeque<>(List.of(name));
            do {
                cycle.addFirst(requireNonNull(neededBy.get(cycle.getFirst())));
            } while (!cycle.getFirst().equals(name));
            throw new InvalidSpecException(
                    "spec.needs",
                    "%s is a cycle, so none of them could start; remove one link"
                            .formatted(Text.excerpt(String.join(" needs ", cycle), 600)));
        }
    }

    private static Schedule scheduleOf(String name, JobSpec other) {
        Schedule schedule;
        try {
            schedule = Fields.schedule(other.schedule(), Fields.zone(other.timeZone()));
        } catch (InvalidSpecException e) {
            throw new InvalidSpecException(
                    "spec.deadline.before", "the schedule of %s is invalid; mend that job".formatted(name));
        }
        if (schedule == null) {
            throw new InvalidSpecException(
                    "spec.deadline.before",
                    "%s has no schedule, and so no slot; name a scheduled job, or use deadline.after".formatted(name));
        }
        return schedule;
    }
}
