package dev.claudejob.core.supervise.state;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The conversation's unfinished subagents.
 *
 * @param running whether each, by id, could be continued after an interruption
 * @param interrupted those that an earlier process left, until the main agent has had its chance to continue them
 */
public record Subagents(Map<String, Boolean> running, List<String> interrupted) {
    static final Subagents NONE = new Subagents(Map.of(), List.of());

    /** These kinds keep no transcript. */
    private static final Set<String> ONE_SHOT = Set.of("Explore", "Plan");

    private static final int MAX_COUNT = 64;

    public Subagents started(String id, String type) {
        Map<String, Boolean> more = new TreeMap<>(running);
        more.put(id, !ONE_SHOT.contains(type));
        return more.size() > MAX_COUNT ? this : new Subagents(more, interrupted);
    }

    public Subagents ended(String id) {
        Map<String, Boolean> rest = new TreeMap<>(running);
        rest.remove(id);
        return new Subagents(rest, interrupted);
    }

    public Subagents afterExit() {
        return new Subagents(
                Map.of(),
                Stream.concat(
                                interrupted.stream(),
                                running.keySet().stream().filter(id -> running.getOrDefault(id, false)))
                        .distinct()
                        .limit(MAX_COUNT)
                        .toList());
    }

    public Subagents afterMainReply() {
        return new Subagents(running, List.of());
    }

    public boolean any() {
        return !running.isEmpty();
    }

    /** Whether an interruption would lose one's work. */
    public boolean irreplaceable() {
        return running.containsValue(false);
    }
}
