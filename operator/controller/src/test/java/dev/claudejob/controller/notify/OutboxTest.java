package dev.claudejob.controller.notify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.claudejob.api.job.Notifications;
import dev.claudejob.controller.memory.MemoryCluster;
import dev.claudejob.controller.memory.Receivers;
import dev.claudejob.core.status.Reason;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutboxTest {
    private final MemoryCluster cluster = new MemoryCluster();

    @Test
    void retryAfterHoldsBackEveryJobsMessagesToThatTargetAndNoOther() {
        var tries = new AtomicInteger();
        cluster.receivers.answer = _ -> tries.getAndIncrement() == 0
                ? new Webhooks.Reply(429, "slow down", Duration.ofMinutes(10))
                : Receivers.OK;
        fail("first", "audit");
        fail("second", "audit, pager");
        Instant refused = cluster.receivers.posts.getFirst().at();
        cluster.pass(700);

        assertThat(cluster.receivers.posts)
                .extracting(post -> post.target() + " "
                        + Duration.between(refused, post.at()).toMinutes())
                .containsExactly("audit 0", "pager 0", "audit 10", "audit 10");
        assertThat(cluster.receivers.audit()).hasSize(2);
    }

    @Test
    void slackGetsOneMessageASecond() {
        cluster.runsEndAs(_ -> Reason.SpendLimit);
        IntStream.range(0, 30).forEach(i -> cluster.applyJob("job" + i, "deadline: {after: 1h}, notify: [team]"));
        cluster.pass(50);

        List<Receivers.Post> posts = cluster.receivers.posts;
        assertThat(posts).hasSize(30);
        IntStream.range(1, 30)
                .forEach(i -> assertThat(posts.get(i).at())
                        .isAfterOrEqualTo(posts.get(i - 1).at().plusSeconds(1)));
    }

    @ParameterizedTest
    @CsvSource({"400, 1, 0", "413, 1, 0", "404, 0, 2", "503, 0, 2"})
    void onlyAMessageThatIsItselfRefusedMakesWayForTheNext(int status, int rejected, int pending) {
        cluster.receivers.answer = body -> body.contains("SpendLimit") ? Receivers.status(status) : Receivers.OK;
        fail("job", "audit");
        cluster.request(cluster.job("job"), "again");
        cluster.pass(5);
        cluster.end("job", Reason.Completed);
        cluster.pass(600);

        Notifications told = cluster.job("job").status().told();
        assertThat(told.rejected())
                .hasSize(rejected)
                .allMatch(notice -> notice.lastError().contains("answered " + status));
        assertThat(told.pending()).hasSize(pending);
        assertThat(cluster.receivers.audit()).hasSize(rejected);
    }

    private void fail(String job, String targets) {
        cluster.applyJob(job, "deadline: {after: 1h}, notify: [%s]".formatted(targets));
        cluster.pass(5);
        cluster.end(job, Reason.SpendLimit);
    }
}
