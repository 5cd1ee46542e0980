package dev.claudejob.controller.kube;

import static java.util.Objects.requireNonNull;

import dev.claudejob.controller.Settings;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfigBuilder;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaseLock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Leader election around the whole operator. Unlike JOSDK's own, it starts the informers only once elected, so a standby holds no caches, and it hands the lease over at shutdown.
 */
public final class Leadership {
    private static final Logger LOG = LoggerFactory.getLogger(Leadership.class);

    private Leadership() {}

    /** Returns once this process leads. If it ever stops leading, it exits. */
    public static void await(KubernetesClient client, Settings settings, Runnable stopWork)
            throws InterruptedException {
        // The pod's name: a restarted container takes its own lease back at once.
        String identity = requireNonNull(System.getenv("POD_NAME"));
        var elected = new CountDownLatch(1);
        var shuttingDown = new AtomicBoolean();
        Runnable deposed = () -> {
            if (!shuttingDown.get()) {
                LOG.warn("Lost the lease; exiting so that only the new leader acts");
                Runtime.getRuntime().halt(1);
            }
        };
        CompletableFuture<?> election = client.leaderElector()
                .withConfig(new LeaderElectionConfigBuilder()
                        .withName(settings.name())
                        .withLock(new LeaseLock(settings.namespace(), settings.name(), identity))
                        .withLeaseDuration(Duration.ofSeconds(15))
                        .withRenewDeadline(Duration.ofSeconds(10))
                        .withRetryPeriod(Duration.ofSeconds(1))
                        .withReleaseOnCancel(true)
                        .withLeaderCallbacks(new LeaderCallbacks(
                                elected::countDown, deposed, leader -> LOG.info("The leader is {}", leader)))
                        .build())
                .build()
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            shuttingDown.set(true);
            stopWork.run();
            election.cancel(true);
        }));
        elected.await();
    }
}
