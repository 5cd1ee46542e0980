package dev.claudejob.sidecar.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.claudejob.core.supervise.plan.Credential;
import dev.claudejob.sidecar.relay.Account;
import dev.claudejob.sidecar.relay.Misconfigured;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProviderTest {
    private static final String RELAY = "http://127.0.0.1:1";
    private static final Map<String, String> GATEWAY =
            Map.of("ANTHROPIC_BASE_URL", "https://gateway.example.com/\n", "ANTHROPIC_AUTH_TOKEN", "first");

    @Test
    void aFallbacksKeyNeverGoesToTheFirstSecretsServer() throws Misconfigured {
        Surroundings container = container("ANTHROPIC_BASE_URL=https://gateway.example.com");
        Provider fallback = Provider.fallback(container, GATEWAY.keySet(), Map.of("ANTHROPIC_API_KEY", "second"));

        assertThat(fallback.account(container).baseUrl()).isEqualTo("https://api.anthropic.com");
        assertThat(fallback.credentials()).isEqualTo(Map.of(Credential.ANTHROPIC_API_KEY, "second"));
        assertThat(fallback.forAgent(RELAY))
                .containsEntry("ANTHROPIC_AUTH_TOKEN", "")
                .doesNotContainValue("second");
    }

    @Test
    void aFallbackOnACloudGetsItsVariablesAndNoRelay() {
        Provider fallback = Provider.fallback(
                container(""),
                Set.of(),
                Map.of("CLAUDE_CODE_USE_BEDROCK", "1", "ANTHROPIC_API_KEY", "stray", "a.b", "c"));

        assertThat(fallback.forAgent(RELAY))
                .containsEntry("CLAUDE_CODE_USE_BEDROCK", "1")
                .doesNotContainKeys("ANTHROPIC_BASE_URL", "a.b")
                .doesNotContainValue("stray");
    }

    @Test
    void theJobsEnvOverridesItsSecret() throws Misconfigured {
        Surroundings container = container("ANTHROPIC_BASE_URL=http://own");

        Account own = Provider.primary(container, Set.of(), GATEWAY, Map.of("ANTHROPIC_AUTH_TOKEN", "\uFEFFsecond\r\n"))
                .account(container);
        assertThat(own.baseUrl() + " " + own.credentials().values()).isEqualTo("http://own [second]");
        assertThat(Provider.primary(container, GATEWAY.keySet(), GATEWAY, Map.of())
                        .account(container)
                        .baseUrl())
                .isEqualTo("https://gateway.example.com");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            HTTPS_PROXY=http://p                                  | http://p
            HTTP_PROXY=http://p;https_proxy=http://q              | http://q
            HTTPS_PROXY=http://p;NO_PROXY=a, .anthropic.com       | ''
            HTTPS_PROXY=http://p;no_proxy=api.anthropic.com:443   | ''
            HTTPS_PROXY=http://p;NO_PROXY=*                       | ''
            HTTPS_PROXY=http://p;NO_PROXY=thropic.com             | http://p
            """)
    void theProxyIsChosenByTheUsualVariables(String variables, String proxy) throws Misconfigured {
        Surroundings container = container(variables);

        assertThat(Provider.primary(container, Set.of(), Map.of(), Map.of())
                        .account(container)
                        .network()
                        .proxy())
                .isEqualTo(proxy);
    }

    @Test
    void anAddressWithNoSchemeIsNamed() {
        Surroundings container = container("ANTHROPIC_BASE_URL=gateway.example.com");

        assertThatThrownBy(() -> Provider.primary(container, Set.of(), Map.of(), Map.of())
                        .account(container))
                .hasMessageContaining("ANTHROPIC_BASE_URL");
    }

    private static Surroundings container(String variables) {
        return Surroundings.parse(variables.replace(';', '\0'));
    }

    @Test
    void aKeyThatHasLeftItsGatewayDoesNotGoThere() throws Misconfigured {
        Surroundings container = container("ANTHROPIC_BASE_URL=https://gateway.example.com");

        assertThat(Provider.primary(container, GATEWAY.keySet(), Map.of("ANTHROPIC_AUTH_TOKEN", "second"), Map.of())
                        .account(container)
                        .baseUrl())
                .isEqualTo("https://api.anthropic.com");
    }

    @Test
    void aFallbackLeavesACloudAndHeadersThatTheJobsEnvHadChosen() {
        Provider fallback = Provider.fallback(
                container("CLAUDE_CODE_USE_BEDROCK=1;ANTHROPIC_CUSTOM_HEADERS=a: b"), Set.of(), GATEWAY);

        assertThat(fallback.forAgent(RELAY))
                .containsEntry("CLAUDE_CODE_USE_BEDROCK", "")
                .containsEntry("ANTHROPIC_CUSTOM_HEADERS", "")
                .containsEntry("ANTHROPIC_BASE_URL", RELAY);
    }
}
