package dev.claudejob.sidecar.relay;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.claudejob.core.Json;
import dev.claudejob.core.supervise.plan.Credential;
import dev.claudejob.core.supervise.plan.RunPlan;
import dev.claudejob.core.supervise.state.RelayEvent;
import java.io.IOException;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.util.Timeout;

/** The paths of the Messages API that the work needs. Batches and files are not among them: their cost could not be counted. */
public final class ApiRoute implements Relay.Route {
    static final String MESSAGES = "/v1/messages";

    /** Where the CLI trades a workload's identity for a token of its own. No credential of ours goes there. */
    static final String TOKEN_EXCHANGE = "/v1/oauth/token";

    private static final Pattern TAKEN = Pattern.compile(
            "POST /v1/messages(/count_tokens)?|POST /v1/oauth/token|GET /v1/models(/\\w[\\w.@:-]*)?|HEAD /");
    private static final int MAX_SETTINGS_BYTES = 1024 * 1024;
    private static final Timeout SETTINGS_PATIENCE = Timeout.ofSeconds(5);

    public interface Accounts {
        /** As the Secrets are now. */
        Account current() throws IOException, Misconfigured;
    }

    final RunPlan plan;
    final Meter meter;
    final Witness witness;
    final UnaryOperator<String> mask;
    final Upstream upstream = new Upstream();
    private final Accounts accounts;

    public ApiRoute(RunPlan plan, Accounts accounts, Meter meter, Witness witness, UnaryOperator<String> mask) {
        this.plan = plan;
        this.accounts = accounts;
        this.meter = meter;
        this.witness = witness;
        this.mask = mask;
    }

    @Override
    public boolean takes(String method, String path) {
        return TAKEN.matcher(method + " " + path).matches();
    }

    @Override
    public void serve(Exchange exchange) throws IOException {
        if (exchange.path().equals(MESSAGES) && meter.spent()) {
            witness.tell(new RelayEvent.Blocked());
            exchange.refuse(HttpStatus.SC_PAYMENT_REQUIRED, "The run has reached limits.maxCostUSD.");
            return;
        }
        try {
            new ApiCall(this, accounts.current(), exchange).make();
        } catch (Misconfigured e) {
            exchange.refuse(HttpStatus.SC_BAD_REQUEST, String.valueOf(e.getMessage()));
        }
    }

    /** Does what it can of the first request's work beforehand. */
    public void warmUp() {
        try {
            upstream.prepare(accounts.current().network());
        } catch (IOException | Misconfigured e) {
            // The first request will say so.
        }
    }

    /**
     * The settings that the organisation manages at Anthropic. The CLI asks for them past its base URL, where its
     * placeholder is refused.
     *
     * @return empty if there are none or they cannot be had, in which case the CLI too would go on without
     */
    public Optional<ObjectNode> managedSettings() {
        try {
            Account account = accounts.current();
            var request = new HttpGet(account.baseUrl() + "/api/claude_code/settings");
            request.setConfig(RequestConfig.custom()
                    .setResponseTimeout(SETTINGS_PATIENCE)
                    .setProtocolUpgradeEnabled(false)
                    .build());
            request.setHeader("User-Agent", "claude-code/" + plan.cli().version());
            if (account.credentials().containsKey(Credential.ANTHROPIC_API_KEY)) {
                request.setHeader("x-api-key", Credential.ANTHROPIC_API_KEY.placeholder());
            } else if (account.credentials().containsKey(Credential.CLAUDE_CODE_OAUTH_TOKEN)) {
                request.setHeader("Authorization", "Bearer " + Credential.CLAUDE_CODE_OAUTH_TOKEN.placeholder());
                request.setHeader("anthropic-beta", "oauth-2025-04-20");
            } else {
                return Optional.empty();
            }
            account.authorise(request);
            try (ClassicHttpResponse response = upstream.send(account.network(), request)) {
                JsonNode body = Json.MAPPER.readTree(Exchange.bodyOf(response).readNBytes(MAX_SETTINGS_BYTES));
                return response.getCode() == HttpStatus.SC_OK && body.path("settings") instanceof ObjectNode settings
                        ? Optional.of(settings)
                        : Optional.empty();
            }
        } catch (IOException | Misconfigured e) {
            return Optional.empty();
        }
    }
}
