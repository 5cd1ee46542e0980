package dev.claudejob.controller.run.observe;

import dev.claudejob.api.suite.SuiteOrigin;
import dev.claudejob.controller.cluster.Api;
import dev.claudejob.controller.run.RunDecision;
import dev.claudejob.controller.run.RunSnapshot;
import dev.claudejob.core.Times;
import dev.claudejob.core.status.Exhaustion;
import dev.claudejob.core.status.Phase;
import dev.claudejob.core.status.Reason;
import dev.claudejob.core.status.Report;
import dev.claudejob.core.status.StatusSummary;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Decides about a pod whose agent has not started, or that the cluster would not create. */
public final class PodStart {
    private static final Duration RECHECK = Duration.ofSeconds(5);

    /** Even with no slack, a Secret applied a moment after the job, or a node about to free up, gets a chance. */
    private static final Duration LEAST_PATIENCE = Duration.ofSeconds(15);

    private static final String TRYING = " Trying while slack lasts.";

    private PodStart() {}

    public static RunDecision decide(RunSnapshot snapshot, RunSnapshot.Observed pod, Instant now) {
        Report report = snapshot.report();
        Optional<PodFacts.Trouble> trouble = pod.facts()
                .trouble()
                .or(() -> Optional.ofNullable(pod.warning()).map(text -> new PodFacts.Trouble(text, false)));
        // Between two tries at an image the kubelet briefly shows no trouble.
        StatusSummary recorded = snapshot.run().status().report().summary();
        boolean stillRecorded = recorded.reason() == Reason.PodCannotStart
                && recorded.message().contains("Image")
                && pod.facts().name().equals(snapshot.run().status().podName());
        StatusSummary summary =
                trouble.map(found -> blocked(found.text())).orElse(stillRecorded ? recorded : StatusSummary.STARTING);
        Instant giveUpAt = summary.reason() == Reason.PodCannotStart
                ? giveUpAt(snapshot, pod.facts().createdAt())
                : latestStart(snapshot);
        if (trouble.filter(PodFacts.Trouble::permanent).isPresent() || Times.reached(now, giveUpAt)) {
            return new RunDecision.Finish(report.endedWith(gaveUp(summary), now));
        }
        SuiteOrigin suite = snapshot.run().getSpec().origin().suite();
        if (suite != null
                && summary.reason() == Reason.PodCannotStart
                && Times.reached(
                        now,
                        pod.facts()
                                .createdAt()
                                .plusSeconds(suite.timeoutSeconds())
                                .plus(LEAST_PATIENCE))) {
            return new RunDecision.Finish(report.endedWith(yielded(summary), now));
        }
        return new RunDecision.Show(report.with(summary), Times.earlier(now.plus(RECHECK), giveUpAt));
    }

    /** The cause may be this case's own, and must not keep the rest of a suite from its turn. */
    private static StatusSummary yielded(StatusSummary last) {
        return new StatusSummary(
                Phase.Failed,
                Reason.PodCannotStart,
                last.message().replace(TRYING, " The suite tries the case again after the others."),
                new Exhaustion(Reason.PodCannotStart, Exhaustion.Limit.CaseTimeout, 0, null));
    }

    /** @param permanent whether the same pod would be refused again */
    public static RunDecision refused(RunSnapshot snapshot, String explanation, boolean permanent, Instant now) {
        StatusSummary summary = blocked(explanation);
        Instant giveUpAt = giveUpAt(snapshot, Api.createdAt(snapshot.run()));
        return permanent || Times.reached(now, giveUpAt)
                ? new RunDecision.Finish(snapshot.report().endedWith(gaveUp(summary), now))
                : new RunDecision.Show(snapshot.report().with(summary), Times.earlier(now.plusSeconds(2), giveUpAt));
    }

    public static StatusSummary gaveUp(StatusSummary last) {
        return StatusSummary.failed(
                Reason.PodCannotStart,
                last.reason() == Reason.PodCannotStart
                        ? last.message().replace(TRYING, " Mend that, then request a new run.")
                        : "The pod had not started when the slack ran out; look at the namespace's events for a slow image pull or volume.");
    }

    static StatusSummary blocked(String cause) {
        return StatusSummary.of(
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
