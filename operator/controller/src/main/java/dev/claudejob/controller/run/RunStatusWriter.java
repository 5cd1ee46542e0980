package dev.claudejob.controller.run;

import dev.claudejob.api.Conditions;
import dev.claudejob.api.Lists;
import dev.claudejob.api.run.ClaudeRun;
import dev.claudejob.api.run.RunStatus;
import dev.claudejob.controller.Services;
import dev.claudejob.controller.cluster.Owners;
import dev.claudejob.core.status.Progress;
import dev.claudejob.core.status.Reason;
import dev.claudejob.core.status.Report;
import java.time.Instant;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes a run's status, and says in events, logs and metrics what has changed. */
record RunStatusWriter(Services services, RunMetrics metrics) {
    private static final Logger LOG = LoggerFactory.getLogger(RunStatusWriter.class);

    /** Totals change with every turn, and each change would cost two writes. */
    private static final long TOTALS_EVERY_SECONDS = 300;

    /** The share by which the cost in status may lag. */
    private static final double COST_STEP = 0.1;

    void write(ClaudeRun run, RunStatus fresh, Instant now) {
        RunStatus before = run.status();
        if (run.hasStoredStatus()
                && Conditions.problem(Lists.orEmpty(before.conditions())).isEmpty()
                && Objects.equals(before.observedGeneration(), run.generation())
                && !worthAWrite(before, fresh)) {
            return;
        }
        if (!fresh.phase().finished()) {
            services.yieldToCreates();
        }
        services.writeStatus(services.caches().runs, run, new ClaudeRun(), fresh.storedOn(run, now));
        if (!before.phase().finished()) {
            metrics.statusChanged(run, fresh, now);
        }
        if (fresh.phase() != before.phase() || fresh.reason() != before.reason()) {
            announce(run, fresh, now);
        }
    }

    private static boolean worthAWrite(RunStatus before, RunStatus after) {
        Report earlier = before.report();
        Report later = after.report();
        return later.isNewsAfter(earlier)
                || !before.placement().equals(after.placement())
                || totalsDue(earlier.progress(), later.progress());
    }

    private static boolean totalsDue(Progress earlier, Progress later) {
        return Math.abs(later.cost().usd() - earlier.cost().usd())
                        > earlier.cost().usd() * COST_STEP
                || (earlier.work().turns() == 0 && later.work().turns() > 0)
                || later.work().worked().minus(earlier.work().worked()).toSeconds() >= TOTALS_EVERY_SECONDS;
    }

    private void announce(ClaudeRun run, RunStatus status, Instant now) {
        if (status.reason() == Reason.Starting
                || (status.reason() == Reason.Working && run.status().reason() == Reason.Starting)) {
            return;
        }
        LOG.info("{}/{}: {}/{}", run.namespace(), run.name(), status.phase(), status.reason());

        services.events().emit(run.namespace(), Owners.reference(run), status.reason(), status.message(), now);
        // A suite would be buried under its runs' events.
        if (run.getSpec() != null && run.getSpec().origin().suite() == null) {
            Owners.owner(run)
                    .ifPresent(job -> services.events()
                            .emit(run.namespace(), job, status.reason(), run.name() + ": " + status.message(), now));
        }
    }
}
