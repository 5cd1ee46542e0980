package dev.claudejob.controller.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.claudejob.controller.cluster.PodLog;
import dev.claudejob.controller.run.pod.PodFactory;
import dev.claudejob.core.Times;
import dev.claudejob.core.status.Report;
import dev.claudejob.core.stream.LineSplitter;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpRequest;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Keeps the newest state line of one pod's sidecar. It holds a connection but no thread. */
final class LogFollower implements PodLog, LineSplitter.Listener {
    /** Longer than the sidecar's 30 s repeat: a connection this quiet has died without saying so. */
    private static final Duration DEAD_AFTER = Duration.ofSeconds(35);

    private static final long RECONNECT_SECONDS = 1;
    private static final long LAST_READ_SECONDS = 10;

    private final KubernetesClient client;
    private final String url;
    private final InstantSource clock;
    private final Runnable onNews;

    private @Nullable Report newest;
    private Instant heardAt;
    private volatile int refusal;
    private boolean readToEnd;
    private Instant connectedAt = Instant.EPOCH;
    private CompletableFuture<Void> connection = CompletableFuture.allOf();

    LogFollower(KubernetesClient client, Pod pod, InstantSource clock, Runnable onNews) {
        this.client = client;
        this.clock = clock;
        this.onNews = onNews;
        url = "%s/api/v1/namespaces/%s/pods/%s/log?container=%s"
                .formatted(
                        client.getMasterUrl().toString().replaceAll("/$", ""),
                        pod.getMetadata().getNamespace(),
                        pod.getMetadata().getName(),
                        PodFactory.SIDECAR);
        heardAt = clock.instant();
    }

    @Override
    public synchronized @Nullable Report newest() {
        return newest;
    }

    @Override
    public synchronized Instant heardAt() {
        return heardAt;
    }

    /** Connects unless a connection is alive. A sidecar's restart looks like a normal end, so every end asks for a look. */
    @Override
    public void follow() {
        Instant now = clock.instant();
        if (now.isAfter(Times.later(heardAt(), connectedAt).plus(DEAD_AFTER))) {
            close();
        }
        if (connection.isDone() && Times.reached(now, connectedAt.plusSeconds(RECONNECT_SECONDS))) {
            connectedAt = now;
            connection = read("&follow=true");
            var _ = connection.whenCompleteAsync(
                    (_, _) -> onNews.run(), CompletableFuture.delayedExecutor(RECONNECT_SECONDS, TimeUnit.SECONDS));
        }
    }

    @Override
    public void readToEnd() {
        if (!readToEnd) {
            readToEnd = read("").orTimeout(LAST_READ_SECONDS, TimeUnit.SECONDS)
                    .handle((_, failure) -> !(failure instanceof TimeoutException) && refusal < 500)
                    .join();
        }
    }

    @Override
    public int refusal() {
        return refusal;
    }

    @Override
    public void close() {
        connection.cancel(false);
    }

    @Override
    public void line(byte[] bytes, int length) {
        Report.parse(new String(bytes, 0, length, UTF_8)).filter(this::accept).ifPresent(_ -> onNews.run());
    }

    /** Only the answer can be that long. */
    @Override
    public void overlongLine() {}

    private synchronized boolean accept(Report report) {
        heardAt = clock.instant();
        boolean news = newest == null || report.number() > newest.number();
        if (news) {
            newest = report;
        }
        return news;
    }

    private CompletableFuture<Void> read(String query) {
        var lines = new LineSplitter(Report.MAX_LINE_BYTES, this);
        var ended = new CompletableFuture<Void>();
        HttpRequest request = client.getHttpClient()
                .newHttpRequestBuilder()
                .uri(url + query)
                .forStreaming()
                .build();
        AsyncBody.Consumer<List<ByteBuffer>> feeder = (buffers, body) -> {
            for (ByteBuffer buffer : buffers) {
                byte[] chunk = new byte[buffer.remaining()];
                buffer.get(chunk);
                lines.feed(chunk, chunk.length);
            }
            body.consume();
        };
        var _ = client.getHttpClient()
                .consumeBytes(request, feeder)
                .thenCompose(response -> {
                    refusal = response.isSuccessful() ? 0 : response.code();
                    AsyncBody body = response.body();
                    var _ = ended.whenComplete((_, _) -> body.cancel());
                    body.consume();
                    return body.done();
                })
                .whenComplete((_, _) -> ended.cancel(false));
        return ended;
    }
}
