package dev.claudejob.core.supervise.decide;

import static dev.claudejob.core.supervise.decide.TestPlans.START;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.claudejob.core.budget.Budget;
import dev.claudejob.core.status.Reason;
import dev.claudejob.core.status.StatusSummary;
import dev.claudejob.core.stream.StreamParser;
import dev.claudejob.core.supervise.plan.RunPlan;
import dev.claudejob.core.supervise.state.Exit;
import dev.claudejob.core.supervise.state.PreparationStep;
import dev.claudejob.core.supervise.state.RunState;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Errors in the words that the CLI was seen to give them, played through the parser and the rules. */
class CausesTest {
    private static final String NO_TOKEN =
            "API Error: Could not refresh access token: A Not Found error was returned while attempting to retrieve an accesstoken for the Compute Engine built-in service account.";
    private static final String INIT = "{'type':'system','subtype':'init'}";
    private static final String TOOL_CALL = "{'type':'assistant','message':{'id':'1','content':[{'type':'tool_use'}]}}";

    private final RunPlan plan = TestPlans.of("2.1.358");
    private RunState state = TestPlans.launched(plan);
    private Instant now = START;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rate_limit | 429 | budget_exceeded  | Over the limit | SpendLimit | account's limit
            rate_limit | 429 |                  | Budget has been exceeded! | SpendLimit | gateway
            rate_limit | 429 | rate_limit_error | Extra usage is required for long context requests. | SpendLimit | without long context
            unknown    | 0   | invalid_request_error | Output blocked by content filtering policy | InvalidRequest | other output
            unknown    | 404 | not_found_error  | No such route | ModelNotFound | base URL
            """)
    void aRefusalIsQuotedWithAdviceThatFits(
            String category, int status, String type, String words, Reason reason, String advice) {
        giveUp(category, status, type == null ? "" : type, words);

        assertThat(summary().phase() + "/" + summary().reason()).isEqualTo("Failed/" + reason);
        assertThat(summary().message()).contains(words, advice);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            cloud_credential_error | Could not load AWS credentials | IAM role
            unknown | Failed to get token from azureADTokenProvider | Azure identity
            unknown | Could not load the default credentials | Workload Identity
            """)
    void aCloudIdentityGetsFifteenSecondsAndThenItsProvidersAdvice(String category, String words, String advice) {
        while (!state.ended()) {
            giveUp(category, 0, "", words);
            untilAnAction();
        }

        assertThat(Duration.between(START, now).toSeconds()).isBetween(15L, 17L);
        assertThat(summary().reason()).isEqualTo(Reason.AuthenticationFailed);
        assertThat(summary().message()).contains(advice);
    }

    @ParameterizedTest
    @ValueSource(strings = {"unknown", "cloud_credential_error"})
    void retriesWithoutAStatusAreAskedForTheirCause(String category) {
        lines(
                INIT,
                "{'type':'system','subtype':'api_retry','attempt':7,'retry_delay_ms':32000,'error':'%s'}"
                        .formatted(category));
        untilAnAction();
        exit(0);
        untilAnAction();
        while (!state.ended()) {
            assertThat(state.order().orElseThrow().variables()).containsEntry(Budget.MAX_RETRIES, "0");
            giveUp(category, 0, "", NO_TOKEN);
            untilAnAction();
        }

        assertThat(now).isBefore(START.plusSeconds(45));
        assertThat(summary().message()).contains("Workload Identity");
    }

    @Test
    void aConversationThatWasNotSavedIsNotResumed() {
        lines(INIT, TOOL_CALL, "{'type':'system','subtype':'session_writes_lost','error_code':'ENOSPC'}");
        giveUp("server_error", 500, "api_error", "Internal error");

        assertThat(summary().reason()).isEqualTo(Reason.DiskFull);
    }

    @Test
    void aResumeThatFailsIsNotTheModelsFailure() {
        lines(INIT, TOOL_CALL);
        giveUp("server_error", 500, "api_error", "Internal error");
        untilAnAction();
        exit(1);

        assertThat(summary().reason()).isEqualTo(Reason.ResumeFailed);
    }

    @Test
    void aSlowDownloadIsNamedWhileItLastsAndWhenTimeIsUp() {
        state = RunState.initial(plan).afterStepBegan(PreparationStep.DOWNLOAD, now);
        now = now.plusSeconds(10);
        assertThat(summary().message()).isEqualTo("Downloading Claude Code 2.1.358.");

        untilAnAction();
        assertThat(summary().reason()).isEqualTo(Reason.InstallFailed);
        assertThat(summary().message()).contains("download of 2.1.358");
    }

    private void giveUp(String category, int status, String type, String words) {
        lines(
                INIT,
                "{'type':'assistant','error':'%s','message':{'model':'<synthetic>'}}".formatted(category),
                "{'type':'result','subtype':'success','is_error':true,'api_error_status':%d,'api_error_type':'%s','result':'%s'}"
                        .formatted(status, type, words));
        exit(1);
    }

    private void lines(String... lines) {
        var parser =
                new StreamParser(text -> text, (event, _) -> state = Transitions.afterLine(state, plan, event, now));
        for (String line : lines) {
            byte[] bytes = line.replace('\'', '"').getBytes(UTF_8);
            parser.line(bytes, bytes.length);
        }
    }

    private void exit(int code) {
        state = Transitions.afterExit(state, plan, new Exit(code, false, ""), now);
    }

    private void untilAnAction() {
        while (!state.ended() && Supervisor.decide(plan, state, now) instanceof Action.Wait) {
            now = now.plusSeconds(1);
        }
        state = Transitions.after(state, plan, Supervisor.decide(plan, state, now), now);
    }

    private StatusSummary summary() {
        return Reporter.report(plan, state, now).summary();
    }
}
