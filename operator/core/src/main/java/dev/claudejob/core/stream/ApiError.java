package dev.claudejob.core.stream;

import dev.claudejob.core.status.Reason;
import java.time.Instant;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the API or the CLI says about a failed request. The CLI's releases spread these fields over different lines, and any can be absent.
 *
 * @param category the CLI's {@code error}
 * @param kind the CLI's {@code api_error}
 * @param code the server's error code
 * @param type the server's error type
 * @param text the API's or the CLI's own words, never the model's
 */
public record ApiError(
        long status, String category, String kind, String code, String type, Rejection rejection, String text) {
    public static final ApiError NONE = new ApiError(0, "", "", "", "", Rejection.NONE, "");

    /** A cloud's SDK that cannot get a token fails before any request, so only its words tell. */
    private static final Pattern CLOUD_IDENTITY =
            Pattern.compile("(?i)access ?token|credentials|azureADTokenProvider|project ?id");

    /** No field marks a workspace's own limit, a tier's cap on old releases, a gateway's budget or paid long context. */
    private static final Pattern NO_MONEY = Pattern.compile(
            "(?i)credit balance is too low|API usage limits|budget has been exceeded|extra usage is required|exceeded your current quota");

    /** What is known of the limit behind a 429. */
    public record Rejection(@Nullable Instant resetsAt, boolean spendCap) {
        public static final Rejection NONE = new Rejection(null, false);

        /** An ordinary usage limit can also say why extra usage is off, so that alone proves nothing. */
        public static Rejection of(@Nullable Instant resetsAt, String limitType, String whyNoExtraUsage) {
            return new Rejection(
                    resetsAt,
                    whyNoExtraUsage.equals("org_level_disabled_until")
                            || (!whyNoExtraUsage.isEmpty() && (resetsAt == null || limitType.equals("overage"))));
        }
    }

    public ApiError filledFrom(ApiError other) {
        return new ApiError(
                        status != 0 ? status : other.status,
                        either(category, other.category),
                        either(kind, other.kind),
                        either(code, other.code),
                        either(type, other.type),
                        rejection,
                        either(text, other.text))
                .filledFrom(other.rejection);
    }

    public ApiError filledFrom(Rejection other) {
        return rejection.equals(Rejection.NONE) ? new ApiError(status, category, kind, code, type, other, text) : this;
    }

    public Reason cause() {
        if (outOfMoney()) {
            return Reason.SpendLimit;
        }
        // Old releases have no field for a certificate failure.
        if (kind.startsWith("tls_") || (status == 0 && kind.isEmpty() && text.contains("certificate"))) {
            return Reason.TlsError;
        }
        return switch (category) {
            case "authentication_failed",
                    "oauth_org_not_allowed",
                    "account_on_hold",
                    "verification_required",
                    "cloud_credential_error" -> Reason.AuthenticationFailed;
            case "model_not_found" -> Reason.ModelNotFound;
            case "invalid_request", "max_output_tokens" -> Reason.InvalidRequest;
            case "overloaded" -> Reason.Overloaded;
            case "rate_limit" -> status == 529 ? Reason.Overloaded : limit();
            default -> causeByStatus();
        };
    }

    private Reason causeByStatus() {
        if (status == 529 || type.equals("overloaded_error")) {
            return Reason.Overloaded;
        }
        return switch ((int) status) {
            case 0 -> causeWithoutStatus();
            case 401, 403 -> Reason.AuthenticationFailed;
            case 404 -> Reason.ModelNotFound;
            case 408, 409 -> Reason.ServerError;
            case 429 -> limit();
            default -> status >= 400 && status < 500 ? Reason.InvalidRequest : Reason.ServerError;
        };
    }

    /** An error inside a stream, or before any request. */
    private Reason causeWithoutStatus() {
        return switch (type) {
            case "api_error", "timeout_error" -> Reason.ServerError;
            case "invalid_request_error", "request_too_large" -> Reason.InvalidRequest;
            case "authentication_error", "permission_error" -> Reason.AuthenticationFailed;
            case "not_found_error" -> Reason.ModelNotFound;
            case "rate_limit_error" -> limit();
            default -> {
                if (filtered()) {
                    yield Reason.InvalidRequest;
                }
                yield !category.equals("server_error")
                                && CLOUD_IDENTITY.matcher(text).find()
                        ? Reason.AuthenticationFailed
                        : Reason.NetworkError;
            }
        };
    }

    /** Whether a content filter stopped the reply. */
    public boolean filtered() {
        return text.contains("content filter");
    }

    private Reason limit() {
        return rejection.resetsAt() != null || kind.equals("usage_limit_reached")
                ? Reason.UsageLimit
                : Reason.RateLimited;
    }

    private boolean outOfMoney() {
        return category.equals("billing_error")
                || status == 402
                || code.contains("spend_limit")
                || code.equals("credits_required")
                || (status == 429 && rejection.spendCap())
                || type.equals("budget_exceeded")
                || type.equals("insufficient_quota")
                || type.equals("billing_error")
                || ((status == 400 || status == 429) && NO_MONEY.matcher(text).find());
    }

    private static String either(String first, String second) {
        return first.isEmpty() ? second : first;
    }
}
