package dev.claudejob.controller.run;

import dev.claudejob.api.suite.SuiteOrigin;
import dev.claudejob.controller.Api;
import dev.claudejob.core.Times;
import dev.claudejob.core.status.Exhaustion;
import dev.claudejob.core.status.Phase;
import dev.claudejob.core.status.Reason;
import dev.claudejob.core.status.Report;
import dev.claudejob.core.status.Standing;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Decides about a pod whose agent has not started, or that the cluster would not create. */
final class PodStart {
    private static final Duration RECHECK = Duration.ofSeconds(5);

    /** Even with no slack, a Secret applied a moment after the job, or a node about to free up, gets a chance. */
    private static final Duration LEAST_PATIENCE = Duration.ofSeconds(15);

    private static final String TRYING = " Trying while slack lasts.";

    private PodStart() {}

    static RunDecision decide(RunSnapshot snapshot, RunSnapshot.Observed pod, Instant now) {
        Report report = snapshot.report();
        Optional<PodFacts.Trouble> trouble = pod.facts()
                .trouble()
                .or(() -> Optional.ofNullable(pod.warning()).map(text -> new PodFacts.Trouble(text, false)));
        // Between two tries at an image the kubelet briefly shows no trouble.
        Standing recorded = snapshot.run().status().report().standing();
        boolean stillRecorded = recorded.reason() == Reason.PodCannotStart
                && recorded.message().contains("Image")
                && pod.facts().name().equals(snapshot.run().status().podName());
        Standing standing =
                trouble.map(found -> blocked(found.text())).orElse(stillRecorded ? recorded : Standing.STARTING);
        Instant giveUpAt = standing.reason() == Reason.PodCannotStart
                ? giveUpAt(snapshot, pod.facts().createdAt())
                : latestStart(snapshot);
        if (trouble.filter(PodFacts.Trouble::permanent).isPresent() || Times.reached(now, giveUpAt)) {
            return new RunDecision.Finish(report.endedWith(gaveUp(standing), now));
        }
        SuiteOrigin suite = snapshot.run().getSpec().origin().suite();
        if (suite != null
                && standing.reason() == Reason.PodCannotStart
                && Times.reached(
                        now,
                        pod.facts()
                                .createdAt()
                                .plusSeconds(suite.timeoutSeconds())
                                .plus(LEAST_PATIENCE))) {
            return new RunDecision.Finish(report.endedWith(yielded(standing), now));
        }
        return new RunDecision.Show(report.with(standing), Times.earlier(now.plus(RECHECK), giveUpAt));
    }

    /** The cause may be this case's own, and must not keep the rest of a suite from its turn. */
    private static Standing yielded(Standing last) {
        return new Standing(
                Phase.Failed,
                Reason.PodCannotStart,
                last.message().replace(TRYING, " The suite tries the case again after the others."),
                new Exhaustion(Reason.PodCannotStart, Exhaustion.Limit.CaseTimeout, 0, null));
    }

    /** @param permanent whether the same pod would be refused again */
    static RunDecision refused(RunSnapshot snapshot, String explanation, boolean permanent, Instant now) {
        Standing standing = blocked(explanation);
        Instant giveUpAt = giveUpAt(snapshot, Api.createdAt(snapshot.run()));
        return permanent || Times.reached(now, giveUpAt)
                ? new RunDecision.Finish(snapshot.report().endedWith(gaveUp(standing), now))
                : new RunDecision.Show(snapshot.report().with(standing), Times.earlier(now.plusSeconds(2), giveUpAt));
    }

    static Standing gaveUp(Standing last) {
        return Standing.failed(
                Reason.PodCannotStart,
                last.reason() == Reason.PodCannotStart
                        ? last.message().replace(TRYING, " Mend that, then request a new run.")
                        : "The pod had not started when the slack ran out; look at the namespace's events for a slow image pull or volume.");
    }

    static Standing blocked(String cause) {
        return Standing.of(
                Phase.Pending, Reason.PodCannotStart, "The pod cannot start (%s).%s".formatted(cause, TRYING));
    }

    private static Instant giveUpAt(RunSnapshot snapshot, Instant firstTry) {
        Instant slackEnd =
                snapshot.window().slackEnd(snapshot.report().progress().work().worked());
        return Times.earlier(Times.later(slackEnd, firstTry.plus(LEAST_PATIENCE)), latestStart(snapshot));
    }

    private static Instant latestStart(RunSnapshot snapshot) {
        return snapshot.window().latestStart(snapshot.report().progress().launched());
    }
}
