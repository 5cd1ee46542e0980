package dev.claudejob.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.claudejob.api.run.RunStatus;
import dev.claudejob.core.status.Reason;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Faults that the real CLI cannot be made to show. */
class StubCliIT {
    private static final String INIT =
            "echo '{\"type\":\"system\",\"subtype\":\"init\",\"claude_code_version\":\"2.1.358\"}'\n";
    private static final String RESULT =
            "{\"type\":\"result\",\"subtype\":\"success\",\"is_error\":false,\"num_turns\":1,\"result\":\"Fine.\"}";

    @AutoClose
    final Space space = new Space();

    @Test
    void aCliThatNeverExitsAfterItsResultHasCompleted() {
        Job job = space.job()
                .stub("cat >/dev/null\n" + INIT + "echo '" + RESULT + "'\ntrap '' INT TERM\nwhile :; do sleep 1; done")
                .start();

        assertThat(job.succeeds().result()).isEqualTo("Fine.");
    }

    @Test
    void aHundredMegabyteLineAndABannerAreSkippedWithinTheSidecarsMemory() {
        Job job = space.job()
                .stub("echo Welcome\n" + INIT + "head -c 100000000 /dev/zero | tr '\\0' x\necho\necho '" + RESULT + "'")
                .start();

        assertThat(job.succeeds().skippedLines()).isEqualTo(2);
        assertThat(job.pod().getStatus().getInitContainerStatuses().getFirst().getRestartCount())
                .isZero();
    }

    @Test
    void aResultCutShortIsNeverASuccess() {
        Job job = space.job()
                .with("retry: {maxAttempts: 2}")
                .stub(INIT + "printf %s '" + RESULT.substring(0, RESULT.length() - 1) + "'")
                .start();

        assertThat(job.fails(Reason.NoResult).result()).isNull();
    }

    @Test
    void aFloodOfRetriesMakesFewStateLines() {
        String retry =
                "{\"type\":\"system\",\"subtype\":\"api_retry\",\"attempt\":1,\"retry_delay_ms\":1,\"error_status\":529}";
        Job job = space.job()
                .stub(INIT + "for i in $(seq 100); do yes '" + retry + "' | head -n 1000; sleep 0.02; done\necho '"
                        + RESULT + "'")
                .start();

        RunStatus run = job.succeeds();
        assertThat(run.retry().count()).isEqualTo(100_000);
        long seconds = Duration.between(run.startTime(), run.completionTime()).toSeconds() + 1;
        assertThat(job.logs().lines().count()).isLessThanOrEqualTo(4 * seconds + 3);
    }
}
