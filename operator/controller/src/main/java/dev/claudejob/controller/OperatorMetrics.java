package dev.claudejob.controller;

import static java.util.Objects.requireNonNullElse;

import dev.claudejob.api.ClaudeRun;
import dev.claudejob.api.RunStatus;
import dev.claudejob.core.status.Phase;
import dev.claudejob.core.status.Progress;
import dev.claudejob.core.status.Reason;
import io.javaoperatorsdk.operator.api.monitoring.Metrics;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What /metrics shows. No label names a job: suites can have thousands. */
public final class OperatorMetrics implements Metrics {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final AtomicInteger leader = new AtomicInteger();

    OperatorMetrics() {
        new JvmMemoryMetrics().bindTo(registry);
        Gauge.builder("claudejob.leader", leader::get).register(registry);
    }

    void leading() {
        leader.set(1);
    }

    String scrape() {
        return registry.scrape();
    }

    public void watchActive(Supplier<Stream<ClaudeRun>> runs) {
        for (Phase phase : List.of(Phase.Pending, Phase.Running, Phase.Waiting)) {
            Gauge.builder(
                            "claudejob.runs.active",
                            () -> runs.get()
                                    .filter(run -> run.status().phase() == phase)
                                    .count())
                    .tag("phase", phase.name())
                    .register(registry);
        }
    }

    public void statusChanged(String namespace, RunStatus before, RunStatus after) {
        Progress earlier = before.report().progress();
        Progress later = after.report().progress();
        Map<Reason, Long> counted = requireNonNullElse(earlier.retry().byCause(), Map.of());
        requireNonNullElse(later.retry().byCause(), Map.<Reason, Long>of())
                .forEach((cause, count) -> add(
                        "claudejob.retries",
                        (double) (count - counted.getOrDefault(cause, 0L)),
                        "namespace",
                        namespace,
                        "cause",
                        cause.name()));
        add(
                "claudejob.waited.seconds",
                (double) (later.retry().waitedSeconds() - earlier.retry().waitedSeconds()),
                "namespace",
                namespace);
        add("claudejob.cost.usd", later.cost().usd() - earlier.cost().usd(), "namespace", namespace);
        if (after.phase().finished()) {
            add(
                    "claudejob.runs.finished",
                    1,
                    "namespace",
                    namespace,
                    "phase",
                    after.phase().name(),
                    "reason",
                    after.reason().name());
        }
    }

    @Override
    public <T> T timeControllerExecution(ControllerExecution<T> execution) throws Exception {
        Timer.Sample sample = Timer.start(registry);
        String outcome = "error";
        try {
            T result = execution.execute();
            outcome = "success";
            return result;
        } finally {
            sample.stop(registry.timer(
                    "claudejob.reconcile", "controller", execution.controllerName(), "outcome", outcome));
        }
    }

    private void add(String counter, double amount, String... tags) {
        if (amount > 0) {
            registry.counter(counter, tags).increment(amount);
        }
    }
}
