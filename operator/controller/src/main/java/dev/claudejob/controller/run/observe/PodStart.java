package dev.claudejob.controller.run.observe;

import dev.claudejob.api.run.PodTrouble;
import dev.claudejob.api.run.RunStatus;
import dev.claudejob.controller.run.RunDecision;
import dev.claudejob.controller.run.RunSnapshot;
import dev.claudejob.core.Times;
import dev.claudejob.core.status.Exhaustion;
import dev.claudejob.core.status.Phase;
import dev.claudejob.core.status.Reason;
import dev.claudejob.core.status.StatusSummary;
import dev.claudejob.core.supervise.plan.Purpose;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides about a pod whose agent has not started, or that the cluster would not create. */
public final class PodStart {
    private static final Duration RECHECK = Duration.ofSeconds(5);
    private static final Duration REFUSAL_RECHECK = Duration.ofSeconds(2);

    /** Even with no slack, a Secret applied a moment after the job, or a node about to free up, gets a chance. */
    private static final Duration LEAST_PATIENCE = Duration.ofSeconds(15);

    private PodStart() {}

    public static RunDecision decide(RunSnapshot snapshot, RunSnapshot.Observed pod, Instant now) {
        PodTrouble trouble = pod.facts()
                .trouble()
                .or(() -> Optional.ofNullable(pod.warning()))
                .or(() -> betweenImagePulls(snapshot.run().status(), pod.facts()))
                .orElse(null);
        if (trouble == null) {
            return Times.reached(now, latestStart(snapshot))
                    ? snapshot.finish(gaveUp(null), now)
                    : snapshot.show(StatusSummary.STARTING, Times.earlier(now.plus(RECHECK), latestStart(snapshot)));
        }
        Instant created = pod.facts().createdAt();
        Instant giveUpAt = giveUpAt(snapshot, created);
        if (PodFacts.permanent(trouble) || Times.reached(now, giveUpAt)) {
            return finish(snapshot, trouble, gaveUp(trouble), now);
        }
        if (snapshot.run().getSpec().origin().purpose() instanceof Purpose.SuiteCase(Duration timeout)
                && Times.reached(now, created.plus(timeout).plus(LEAST_PATIENCE))) {
            return finish(snapshot, trouble, yielded(trouble), now);
        }
        return keepTrying(snapshot, trouble, Times.earlier(now.plus(RECHECK), giveUpAt));
    }

    /** @param permanent whether the same pod would be refused again */
    public static RunDecision refused(RunSnapshot snapshot, String explanation, boolean permanent, Instant now) {
        var trouble = PodTrouble.of("Refused", explanation);
        Instant giveUpAt = giveUpAt(snapshot, snapshot.run().createdAt());
        return permanent || Times.reached(now, giveUpAt)
                ? finish(snapshot, trouble, gaveUp(trouble), now)
                : keepTrying(snapshot, trouble, Times.earlier(now.plus(REFUSAL_RECHECK), giveUpAt));
    }

    public static StatusSummary gaveUp(@Nullable PodTrouble trouble) {
        return StatusSummary.failed(
                Reason.PodCannotStart,
                trouble == null
                        ? "The pod had not started when the slack ran out; look at the namespace's events for a slow image pull or volume."
                        : message(trouble, "Mend that, then request a new run."));
    }

    /** Between two tries at an image the kubelet briefly shows no trouble. */
    private static Optional<PodTrouble> betweenImagePulls(RunStatus recorded, PodFacts pod) {
        return Optional.ofNullable(recorded.podTrouble())
                .filter(trouble -> PodFacts.pullingImage(trouble) && pod.name().equals(recorded.podName()));
    }

    /** The cause may be this case's own, and must not keep the rest of a suite from its turn. */
    private static StatusSummary yielded(PodTrouble trouble) {
        return new StatusSummary(
                Phase.Failed,
                Reason.PodCannotStart,
                message(trouble, "The suite tries the case again after the others."),
                new Exhaustion(Reason.PodCannotStart, Exhaustion.Limit.CaseTimeout, 0, null));
    }

    private static RunDecision keepTrying(RunSnapshot snapshot, PodTrouble trouble, Instant recheckAt) {
        var summary =
                StatusSummary.of(Phase.Pending, Reason.PodCannotStart, message(trouble, "Trying while slack lasts."));
        return new RunDecision.Show(
                snapshot.report().with(summary), snapshot.placement().troubled(trouble), recheckAt);
    }

    private static RunDecision finish(RunSnapshot snapshot, PodTrouble trouble, StatusSummary verdict, Instant now) {
        return new RunDecision.Finish(
                snapshot.report().endedWith(verdict, now), snapshot.placement().troubled(trouble));
    }

    private static String message(PodTrouble trouble, String whatNext) {
        return "The pod cannot start (%s). %s".formatted(trouble.describe(), whatNext);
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
