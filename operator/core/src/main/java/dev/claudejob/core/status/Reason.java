package dev.claudejob.core.status;

/** Why a run is where it is. Constants are spelled as in the API, and each is explained in docs/reasons.md. */
public enum Reason {
    Starting,
    WaitingForPrevious,
    Working,
    Completed,

    Overloaded,
    RateLimited,
    UsageLimit,
    ServerError,
    NetworkError,
    Hung,

    AuthenticationFailed,
    SpendLimit,
    ModelNotFound,
    InvalidRequest,
    TlsError,
    InstallFailed,
    VersionMismatch,
    PodCannotStart,

    PermissionDenied,
    SubagentFailed,
    NoResult,
    MaxTurns,
    CostLimit,
    DeadlineExceeded,

    OutOfMemory,
    PodLost,
    Cancelled,

    NotEnoughTime,
    StillRunning;

    /** Whether the API gave an answer that no amount of waiting will change. */
    public boolean needsPerson() {
        return switch (this) {
            case AuthenticationFailed, SpendLimit, ModelNotFound, InvalidRequest, TlsError -> true;
            default -> false;
        };
    }
}
