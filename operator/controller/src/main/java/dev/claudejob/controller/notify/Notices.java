package dev.claudejob.controller.notify;

import dev.claudejob.api.Lists;
import dev.claudejob.api.job.Notifications;
import dev.claudejob.api.job.Notifications.Notice;
import dev.claudejob.api.run.RunStatus;
import dev.claudejob.core.status.Phase;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Decides who is told of a job's finished runs. */
public final class Notices {
    /** Status must stay small while a target is down for days. The oldest go first. */
    private static final int MAX_PENDING = 64;

    private static final int MAX_DOWNSTREAM = 20;

    private Notices() {}

    public static Notifications after(
            Notifications before, List<RunStatus> finished, List<String> targets, List<String> downstream) {
        List<Notice> pending = new ArrayList<>(before.pending());
        pending.removeIf(notice -> !targets.contains(notice.target()));
        Set<String> alerted = new TreeSet<>(before.alerted());
        Set<String> informed = new TreeSet<>(before.informed());
        for (RunStatus run : finished) {
            informed.clear();
            if (run.phase() == Phase.Succeeded) {
                targets.stream()
                        .filter(alerted::contains)
                        .forEach(target -> pending.add(notice(target, run, List.of())));
                alerted.clear();
                continue;
            }
            informed.addAll(
                    run.upstream() == null
                            ? List.of()
                            : Lists.orEmpty(run.upstream().informed()));
            for (String target : targets) {
                if (informed.add(target)) {
                    pending.add(notice(
                            target,
                            run,
                            downstream.stream().limit(MAX_DOWNSTREAM).toList()));
                    alerted.add(target);
                }
            }
        }
        return new Notifications(
                List.copyOf(pending.subList(Math.max(0, pending.size() - MAX_PENDING), pending.size())),
                List.copyOf(alerted),
                List.copyOf(informed));
    }

    private static Notice notice(String target, RunStatus run, List<String> downstream) {
        return new Notice(
                target,
                run.name(),
                run.phase(),
                run.reason(),
                run.message(),
                run.completionTime(),
                run.exhaustion() == null ? null : run.exhaustion().resetsAt(),
                downstream,
                null);
    }
}
