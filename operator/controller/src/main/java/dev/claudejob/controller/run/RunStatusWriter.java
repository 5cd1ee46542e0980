package dev.claudejob.controller.run;

import dev.claudejob.api.run.ClaudeRun;
import dev.claudejob.api.run.RunStatus;
import dev.claudejob.controller.Services;
import dev.claudejob.controller.cluster.Api;
import dev.claudejob.controller.metrics.OperatorMetrics;
import dev.claudejob.core.status.Reason;
import dev.claudejob.core.status.Report;
import dev.claudejob.core.status.Work;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import java.time.Instant;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes a run's status, and says in events, logs and metrics what has changed. */
record RunStatusWriter(Services services, OperatorMetrics metrics) {
    private static final Logger LOG = LoggerFactory.getLogger(RunStatusWriter.class);

    /** Totals change with every turn, and each change would cost two writes. */
    private static final long TOTALS_EVERY_SECONDS = 300;

    void record(Context<ClaudeRun> context, RunStatus fresh, Instant now) {
        ClaudeRun run = context.getPrimaryResource();
        RunStatus before = run.status();
        if (run.seen() && Objects.equals(before.observedGeneration(), run.generation()) && !newsworthy(before, fresh)) {
            return;
        }
        if (!fresh.phase().finished()) {
            services.yieldToCreates();
        }
        services.writeStatus(services.caches().runs, context, new ClaudeRun(), fresh.storedOn(run, now));
        if (!before.phase().finished()) {
            metrics.statusChanged(run, fresh, now);
        }
        if (fresh.phase() != before.phase() || fresh.reason() != before.reason()) {
            announce(run, fresh, now);
        }
    }

    static boolean newsworthy(RunStatus before, RunStatus after) {
        Report earlier = before.report();
        Report later = after.report();
        Work was = earlier.progress().work();
        Work is = later.progress().work();
        return !earlier.summary().equals(later.summary())
                || !before.placement().equals(after.placement())
                || !earlier.progress().retry().equals(later.progress().retry())
                || !earlier.progress().cost().equals(later.progress().cost())
                || earlier.progress().attempts() != later.progress().attempts()
                || !Objects.equals(before.commit(), after.commit())
                || (was.turns() == 0 && is.turns() > 0)
                || is.worked().minus(was.worked()).toSeconds() >= TOTALS_EVERY_SECONDS;
    }

    private void announce(ClaudeRun run, RunStatus status, Instant now) {
        if (status.reason() == Reason.Starting
                || (status.reason() == Reason.Working && run.status().reason() == Reason.Starting)) {
            return;
        }
        LOG.info("{}/{}: {}/{}", run.namespace(), run.name(), status.phase(), status.reason());
        boolean warning = status.reason().kind() != Reason.Kind.Calm;
        services.events()
                .emit(
                        run.namespace(),
                        Api.reference(run),
                        warning,
                        status.reason().name(),
                        status.message(),
                        now);
        // A suite would be buried under its runs' events.
        if (run.getSpec() != null && run.getSpec().origin().suite() == null) {
            Api.owner(run)
                    .ifPresent(job -> services.events()
                            .emit(
                                    run.namespace(),
                                    job,
                                    warning,
                                    status.reason().name(),
                                    run.name() + ": " + status.message(),
                                    now));
        }
    }
}
