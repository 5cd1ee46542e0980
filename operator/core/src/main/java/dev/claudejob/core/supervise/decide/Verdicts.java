package dev.claudejob.core.supervise.decide;

import dev.claudejob.core.Text;
import dev.claudejob.core.Times;
import dev.claudejob.core.schedule.GoDuration;
import dev.claudejob.core.status.Exhaustion;
import dev.claudejob.core.status.Phase;
import dev.claudejob.core.status.Reason;
import dev.claudejob.core.status.StatusSummary;
import dev.claudejob.core.status.Work;
import dev.claudejob.core.supervise.plan.LaunchOrder;
import dev.claudejob.core.supervise.plan.RunPlan;
import dev.claudejob.core.supervise.state.Exit;
import dev.claudejob.core.supervise.state.Fault;
import dev.claudejob.core.supervise.state.Launch;
import dev.claudejob.core.supervise.state.Outage;
import dev.claudejob.core.supervise.state.RunState;
import dev.claudejob.core.supervise.state.Stage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The sidecar's verdicts. Each message says what happened and what to do. */
final class Verdicts {
    private Verdicts() {}

    static StatusSummary answered(RunPlan plan, RunState state) {
        Work work = state.totals().work();
        List<Reason> tolerated = plan.limits().tolerated();
        if (!work.deniedTools().isEmpty() && !tolerated.contains(Reason.PermissionDenied)) {
            return StatusSummary.failed(
                    Reason.PermissionDenied,
                    "The agent answered but was denied %s; add what it needs to allowedTools, or PermissionDenied to tolerate."
                            .formatted(String.join(", ", work.deniedTools())));
        }
        if (work.failedSubagents() > 0 && !tolerated.contains(Reason.SubagentFailed)) {
            Outage latest = state.waits().latest();
            return StatusSummary.failed(
                    Reason.SubagentFailed,
                    "The agent answered but %d of its subagents did not finish%s; run it again, or add SubagentFailed to tolerate."
                            .formatted(
                                    work.failedSubagents(),
                                    latest == null ? "" : " (the last wait was for " + latest.cause() + ")"));
        }
        return StatusSummary.of(Phase.Succeeded, Reason.Completed, "The agent finished its work.");
    }

    static StatusSummary needsPerson(RunState state, Fault fault) {
        String secret = state.totals().fallback() == null ? "credentialsSecret" : "fallbackCredentialsSecret";
        return StatusSummary.failed(fault.cause(), "%s; %s.".formatted(describe(fault), Advice.on(fault, secret)));
    }

    static StatusSummary exhausted(RunState state, Outage outage, Exhaustion.Limit limit, Instant now) {
        Fault fault = outage.last().fault();
        Duration waited = state.waits().waitedUntil(now).total();
        String why = switch (limit) {
            case Slack ->
                "waiting longer could not meet the deadline; "
                        + switch (fault.cause()) {
                            case SetupFailed -> "check the server and its address in mcpServers";
                            case OutOfMemory -> "raise the memory in pod.resources.limits";
                            case NetworkError -> "check the base URL and the pod's network, or move the deadline";
                            default -> "schedule the job earlier or move the deadline";
                        };
            case MaxOverloadWait -> "retry.maxOverloadWait allows no more; raise it to wait longer";
            case MaxUsageLimitWait -> "retry.maxUsageLimitWait allows no more; raise it to wait longer";
            case CaseTimeout ->
                "the model had not answered once in caseTimeout; the suite tries the case again after the others";
            case MaxAttempts ->
                "all %d attempts are used; raise retry.maxAttempts%s"
                        .formatted(
                                state.totals().attempts(),
                                fault.cause() == Reason.Hung && !fault.stall()
                                        ? ", or limits.idleTimeout if the work is only slow"
                                        : "");
        };
        return new StatusSummary(
                Phase.Failed,
                fault.cause(),
                "%s. Gave up %s because %s."
                        .formatted(
                                describe(fault),
                                waited.toSeconds() == 0 ? "at once" : "after waiting " + GoDuration.format(waited),
                                why),
                new Exhaustion(fault.cause(), limit, waited.toSeconds(), fault.resetsAt()));
    }

    /** An outage that was never answered is the truer reason than the clock. */
    static StatusSummary outOfTime(RunPlan plan, RunState state, Instant now) {
        Outage outage = state.waits().ongoing();
        if (outage == null) {
            return StatusSummary.failed(
                    Reason.DeadlineExceeded,
                    "The work was not done by the deadline, %s; move the deadline or ask for less%s."
                            .formatted(plan.window().deadline(), suspectedHang(state, now)));
        }
        return outage.needsPerson()
                ? needsPerson(state, outage.last().fault())
                : exhausted(state, outage, Exhaustion.Limit.Slack, now);
    }

    private static String suspectedHang(RunState state, Instant now) {
        Duration silence = state.stage() instanceof Stage.Live(Launch launch)
                ? Times.elapsed(launch.activity().quietSince(), now)
                : Duration.ZERO;
        return silence.toMinutes() == 0
                ? ""
                : ", or lower limits.idleTimeout if its last %s of silence was a hang"
                        .formatted(GoDuration.format(silence));
    }

    static Optional<StatusSummary> nothingLeftToSpend(RunPlan plan, RunState state, LaunchOrder order) {
        if (order.costLeftUSD() != null && order.costLeftUSD() <= 0) {
            return Optional.of(costLimit(plan, state));
        }
        return order.turnsLeft() != null && order.turnsLeft() <= 0 ? Optional.of(maxTurns(plan)) : Optional.empty();
    }

    static StatusSummary costLimit(RunPlan plan, RunState state) {
        String unknownModel = state.totals().spending().metered().unknownModel();
        return StatusSummary.failed(
                Reason.CostLimit,
                "The run has cost %s USD and its limit is %s; raise limits.maxCostUSD or ask for less%s."
                        .formatted(
                                state.totals().cost().usd(),
                                plan.limits().maxCostUSD(),
                                unknownModel == null
                                        ? ""
                                        : ", or add %s to the chart's prices, as it is counted at the highest price"
                                                .formatted(unknownModel)));
    }

    static StatusSummary maxTurns(RunPlan plan) {
        return StatusSummary.failed(
                Reason.MaxTurns,
                "The agent used all %d turns; raise limits.maxTurns or ask for less."
                        .formatted(plan.limits().maxTurns()));
    }

    static StatusSummary emptyAnswer() {
        return StatusSummary.failed(
                Reason.NoResult,
                "The model ended without an answer. Look in the transcript for what it did: if the work was done, ask for a closing summary or add a check, which then decides; if not, a gateway may be returning empty replies.");
    }

    static StatusSummary commandFailed(String lastWords) {
        String quoted = lastWords.isBlank() ? "it said nothing" : Text.excerpt(lastWords, 400);
        if (lastWords.startsWith("API Error")) {
            return StatusSummary.failed(
                    Reason.ServerError,
                    "The prompt's skill runs in a fork, which failed (%s) and cannot be resumed; check what it did, then request a new run."
                            .formatted(quoted));
        }
        return StatusSummary.failed(
                Reason.SetupFailed,
                "The prompt's command ended without an answer from the model (%s); check its name, its file, and that allowedTools permits the shell commands in it."
                        .formatted(quoted));
    }

    static StatusSummary refused(String lastWords) {
        return StatusSummary.failed(
                Reason.Refused,
                "The model refused the task (%s); reword the prompt or choose another model."
                        .formatted(Text.excerpt(lastWords, 400)));
    }

    static StatusSummary neverBegan(LaunchOrder order, Exit exit, String lastWords) {
        if (order.resume()) {
            return StatusSummary.failed(
                    order.number() == 1 ? Reason.PodLost : Reason.ResumeFailed,
                    "The conversation could not be resumed (%s), and starting again could repeat its tool calls; check what it did, then request a new run."
                            .formatted(lastWords));
        }
        return StatusSummary.failed(
                Reason.InvalidRequest,
                "The CLI refused to start (exit code %d: %s); correct the job's settings for this version."
                        .formatted(exit.code(), lastWords));
    }

    static StatusSummary unstructured(String lastWords) {
        return StatusSummary.failed(
                Reason.NoResult,
                "The agent gave no output that fits outputSchema (%s); ask for it in the prompt, or loosen the schema."
                        .formatted(Text.excerpt(lastWords, 400)));
    }

    static StatusSummary mcpUnconnected(String which) {
        return StatusSummary.failed(
                Reason.SetupFailed,
                "An MCP server did not connect (%s); check its command, address and credentials in mcpServers."
                        .formatted(which));
    }

    static StatusSummary modelSwitched(String model) {
        return StatusSummary.failed(
                Reason.ModelNotFound,
                "The CLI switched to %s, which would be scored as another model; use a full model id that this account can use."
                        .formatted(model));
    }

    static StatusSummary caseTimeout(Duration timeout) {
        return StatusSummary.failed(
                Reason.CaseTimeout,
                "The agent worked for caseTimeout, %s, without finishing.".formatted(GoDuration.format(timeout)));
    }

    static String describe(Fault fault) {
        String what = switch (fault.cause()) {
            case Overloaded -> "The API is overloaded";
            case RateLimited -> "The API is limiting the rate of requests";
            case UsageLimit ->
                "A usage limit is reached" + (fault.resetsAt() == null ? "" : " until " + fault.resetsAt());
            case ServerError -> "The API has a server error";
            case NetworkError -> "The connection to the API failed";
            case Hung -> fault.stall() ? "A request to the API stalled" : "The CLI hung";
            case OutOfMemory -> "The agent was killed for running out of memory";
            case SetupFailed -> "An MCP server is down";
            case AuthenticationFailed ->
                fault.status() == 0 ? "No valid credentials were found" : "The credentials were refused";
            case SpendLimit -> "The account has no credit or has reached a spend limit";
            case ModelNotFound -> "The model does not exist or is not open to this account";
            case TlsError -> "The API's certificate is not trusted";
            case InvalidRequest -> "The API refused the request";
            default -> "The CLI ended without a result";
        };
        String detail =
                !fault.detail().isEmpty() ? fault.detail() : fault.status() != 0 ? "HTTP " + fault.status() : "";
        return detail.isEmpty() ? what : what + " (" + detail + ")";
    }
}
