package dev.claudejob.controller;

import dev.claudejob.api.Names;
import dev.claudejob.controller.job.JobReconciler;
import dev.claudejob.controller.run.OrphanReconciler;
import dev.claudejob.controller.run.RunReconciler;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.Cloner;
import io.javaoperatorsdk.operator.api.config.ControllerConfigurationOverrider;
import io.javaoperatorsdk.operator.processing.retry.GenericRetry;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The operator's entry point. With the argument {@code uninstall} it is the chart's clean-up hook instead. */
public final class Main {
    private static final Logger LOG = LoggerFactory.getLogger(Main.class);
    private static final int THREADS = 16;

    private Main() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        Settings settings = Settings.fromEnvironment();
        // The reconcilers retry from a fresh snapshot; the client would repeat a request decided long before.
        KubernetesClient client = new KubernetesClientBuilder()
                .editOrNewConfig()
                .withRequestRetryBackoffLimit(0)
                .endConfig()
                .build();
        if (List.of(args).contains("uninstall")) {
            Uninstall.releaseAllPods(client, settings);
            System.exit(0);
        }
        var metrics = new OperatorMetrics();
        Operator operator = assemble(client, settings, metrics);
        Endpoints.serve(metrics);
        Leadership.await(client, settings, operator::stop);
        metrics.leading();
        try {
            operator.start();
        } catch (RuntimeException e) {
            LOG.error("The operator could not start", e);
            System.exit(1);
        }
    }

    private static Operator assemble(KubernetesClient client, Settings settings, OperatorMetrics metrics) {
        var operator = new Operator(config -> config.withKubernetesClient(client)
                .withCloseClientOnStop(false)
                .withConcurrentReconciliationThreads(THREADS)
                .withReconciliationTerminationTimeout(Duration.ofSeconds(3))
                .withMetrics(metrics)
                // A listed namespace that has been deleted must not stop the jobs of the others.
                .withStopOnInformerErrorDuringStartup(false)
                .withCacheSyncTimeout(Duration.ofSeconds(20))
                .withResourceCloner(new Cloner() {
                    // No reconciler changes a cached object, and a copy would lose the note of an unreadable spec.
                    @Override
                    public <R extends HasMetadata> R clone(R object) {
                        return object;
                    }
                }));
        var events = new Events(client);
        var clock = InstantSource.system();
        operator.register(new JobReconciler(client, settings, events, clock), config -> configure(config, settings));
        operator.register(
                new RunReconciler(client, settings, events, metrics, clock), config -> configure(config, settings));
        operator.register(
                new OrphanReconciler(client),
                config -> configure(
                        config.withLabelSelector(Names.HOLD).withTriggerReconcilerOnAllEvents(true), settings));
        return operator;
    }

    private static void configure(ControllerConfigurationOverrider<?> config, Settings settings) {
        // By default JOSDK gives up after five failures, which would silently end a schedule.
        config.withRetry(new GenericRetry()
                        .withoutMaxAttempts()
                        .setInitialInterval(500)
                        .setMaxInterval(5_000))
                .withGenerationAware(false);
        if (!settings.watchNamespaces().isEmpty()) {
            config.settingNamespaces(settings.watchNamespaces());
        }
    }
}
