package dev.claudejob.sidecar;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.claudejob.core.status.Phase;
import dev.claudejob.core.status.Report;
import dev.claudejob.sidecar.pod.Volumes;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes state lines to the log and the termination message, at a bounded rate. */
final class Publisher {
    private static final Duration NEWS_GAP = Duration.ofMillis(250);
    private static final Duration TOTALS_GAP = Duration.ofSeconds(5);
    private static final Duration REPEAT_GAP = Duration.ofSeconds(30);

    private final Volumes volumes;
    private final PrintStream log;
    private long number;
    private @Nullable Report last;
    private Instant lastAt = Instant.EPOCH;

    Publisher(Volumes volumes, PrintStream log) throws IOException {
        this.volumes = volumes;
        this.log = log;
        number = Files.exists(numberFile()) ? Long.parseLong(Files.readString(numberFile())) : 0;
    }

    /** The whole answer is too long for the checkpoint, so it waits in a file until the verdict. */
    void keepAnswer(String answer) throws IOException {
        Volumes.writeAtomically(answerFile(), answer);
    }

    String answer() throws IOException {
        return Files.readString(answerFile());
    }

    /** Puts masked text of the agent's in the log, where it must not be able to pass for a state line. */
    void quote(String text) {
        if (!text.isEmpty()) {
            log.println(Report.defuse(text));
        }
    }

    void offer(Report report, Instant now) throws IOException {
        if (last != null && (last.summary().phase().finished() || now.isBefore(lastAt.plus(gap(last, report))))) {
            return;
        }
        if (!report.equals(last)) {
            Volumes.writeAtomically(numberFile(), Long.toString(++number));
            Files.write(
                    volumes.terminationMessage(),
                    report.numbered(number).shortLine().getBytes(UTF_8));
        }
        log.println(report.numbered(number).line());
        if (report.answer() != null && report.summary().phase().finished()) {
            quote(answer());
        }
        log.flush();
        last = report;
        lastAt = now;
    }

    private static Duration gap(Report last, Report next) {
        // The operator takes a last line that is still Pending as proof that the CLI was never launched.
        boolean launching =
                last.summary().phase() == Phase.Pending && next.summary().phase() != Phase.Pending;
        if (launching
                || !Objects.equals(last.settledAt(), next.settledAt())
                || next.summary().phase().finished()) {
            return Duration.ZERO;
        }
        return next.isNewsAfter(last) ? NEWS_GAP : last.progress().equals(next.progress()) ? REPEAT_GAP : TOTALS_GAP;
    }

    private Path numberFile() {
        return volumes.state("report-number");
    }

    private Path answerFile() {
        return volumes.state("answer");
    }
}
