package dev.claudejob.core.supervise.decide;

import dev.claudejob.core.supervise.state.Fault;
import java.util.Locale;
import java.util.stream.Stream;

/** What a person should do about a fault that waiting cannot mend. One cause can have several remedies. */
final class Advice {
    private Advice() {}

    /** @param secret the field that names the credentials in use */
    static String on(Fault fault, String secret) {
        String words = fault.detail().toLowerCase(Locale.ROOT);
        return switch (fault.cause()) {
            case AuthenticationFailed -> onCredentials(words, secret);
            case SpendLimit -> {
                if (words.contains("extra usage")) {
                    yield "turn on extra usage for the account, or use a model without long context";
                }
                yield words.contains("budget")
                        ? "raise the budget of this key at the gateway"
                        : "add credit or raise the account's limit";
            }
            case ModelNotFound ->
                "correct spec.model, or else the base URL, region or project that the request went to";
            case TlsError -> "mount your CA bundle and name it in NODE_EXTRA_CA_CERTS";
            default -> onRequest(words);
        };
    }

    private static String onCredentials(String words, String secret) {
        if (mentions(words, "azure")) {
            return "check the Azure identity of pod.serviceAccountName: its federated credential, its role on the Foundry resource, and the pod's workload identity label";
        }
        if (mentions(words, "aws", "bedrock")) {
            return "check the IAM role of pod.serviceAccountName, or the AWS keys in %s, and that it may invoke the model on Bedrock"
                    .formatted(secret);
        }
        return mentions(
                        words,
                        "google",
                        "compute engine",
                        "aiplatform",
                        "project",
                        "default credentials",
                        "refresh access token")
                ? "check the Workload Identity binding of pod.serviceAccountName, its Vertex AI role, and ANTHROPIC_VERTEX_PROJECT_ID"
                : "put a valid key or token in the Secret that " + secret + " names";
    }

    private static String onRequest(String words) {
        if (mentions(words, "content filter")) {
            return "a filter stopped the reply, so ask for other output";
        }
        if (mentions(words, "output token")) {
            return "ask for a shorter answer, or raise CLAUDE_CODE_MAX_OUTPUT_TOKENS";
        }
        return mentions(words, "too long", "too large")
                ? "give the agent less to read, or use a model with a larger context"
                : "correct the prompt or the job's settings";
    }

    private static boolean mentions(String words, String... any) {
        return Stream.of(any).anyMatch(words::contains);
    }
}
