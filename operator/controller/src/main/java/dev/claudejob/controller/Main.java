package dev.claudejob.controller;

import dev.claudejob.api.LeanJson;
import dev.claudejob.api.Names;
import dev.claudejob.controller.cluster.Caches;
import dev.claudejob.controller.cluster.CreateBurst;
import dev.claudejob.controller.cluster.Events;
import dev.claudejob.controller.job.JobReconciler;
import dev.claudejob.controller.metrics.OperatorMetrics;
import dev.claudejob.controller.notify.WebhookSender;
import dev.claudejob.controller.run.OrphanReconciler;
import dev.claudejob.controller.run.RunReconciler;
import dev.claudejob.controller.suite.SuiteReconciler;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.Cloner;
import io.javaoperatorsdk.operator.api.config.ControllerConfigurationOverrider;
import io.javaoperatorsdk.operator.processing.retry.GenericRetry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The operator's entry point. With the argument {@code uninstall} it is the chart's clean-up hook instead. */
public final class Main {
    private static final Logger LOG = LoggerFactory.getLogger(Main.class);
    private static final int THREADS = 16;
    private static final Path TARGET_URLS = Path.of("/etc/claudejob/notify");

    private Main() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        Settings settings = Settings.fromEnvironment();
        // The reconcilers retry from a fresh snapshot; the client would repeat a request decided long before.
        KubernetesClient client = new KubernetesClientBuilder()
                .withKubernetesSerialization(LeanJson.serialization())
                .editOrNewConfig()
                .withRequestRetryBackoffLimit(0)
                .endConfig()
                .build();
        if (List.of(args).contains("uninstall")) {
            Uninstall.releaseAllPods(client, settings);
            System.exit(0);
        }
        var services = new Services(
                client, settings, new Caches(), new Events(client), new CreateBurst(), InstantSource.system());
        var metrics = new OperatorMetrics(services.caches());
        Operator operator = assemble(services, metrics);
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

    private static Operator assemble(Services services, OperatorMetrics metrics) {
        Settings settings = services.settings();
        var operator = new Operator(config -> config.withKubernetesClient(services.client())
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
        operator.register(
                new JobReconciler(services, new WebhookSender(services, TARGET_URLS)),
                config -> configure(config, settings));
        operator.register(new RunReconciler(services, metrics), config -> configure(config, settings));
        operator.register(new SuiteReconciler(services), config -> configure(config, settings));
        operator.register(
                new OrphanReconciler(services),
                config -> configure(
                        config.withLabelSelector(Names.HOLD)
                                .withGenericFilter(Pod::isMarkedForDeletion)
                                // Otherwise JOSDK reconciles nothing that is being deleted.
                                .withTriggerReconcilerOnAllEvents(true),
                        settings));
        return operator;
    }

    private static void configure(ControllerConfigurationOverrider<?> config, Settings settings) {
        // By default JOSDK gives up after five failures, which would silently end a schedule.
        config.withRetry(new GenericRetry()
                        .withoutMaxAttempts()
                        .setInitialInterval(500)
                        .setMaxInterval(5_000))
                .withGenerationAware(false)
                // Otherwise every reconcile would leave a cancelled ten-hour timer in memory.
                .withReconciliationMaxInterval(null);
        if (!settings.watchNamespaces().isEmpty()) {
            config.settingNamespaces(settings.watchNamespaces());
        }
    }
}
