package dev.claudejob.core.status;

/** Why a run is where it is. Constants are spelled as in the API, and each is explained in docs/reasons.md. */
public enum Reason {
    Starting,
    WaitingForPrevious,
    WaitingForUpstream,
    WaitingForLock,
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
    SetupFailed,
    PodCannotStart,
    CheckFailed,
    PermissionDenied,
    SubagentFailed,
    NoResult,
    MaxTurns,
    CostLimit,
    CaseTimeout,
    DeadlineExceeded,
    OutOfMemory,
    PodLost,
    Cancelled,
    NotEnoughTime,
    StillRunning,
    LockTimeout,
    UpstreamFailed;

    public enum Kind {
        Calm,
        Outage,
        NeedsPerson,
        WorkFailed,
        Stopped,
        Skipped
    }

    public Kind kind() {
        return switch (this) {
            case Starting, WaitingForPrevious, WaitingForUpstream, WaitingForLock, Working, Completed -> Kind.Calm;
            case Overloaded, RateLimited, UsageLimit, ServerError, NetworkError, Hung -> Kind.Outage;
            case AuthenticationFailed,
                    SpendLimit,
                    ModelNotFound,
                    InvalidRequest,
                    TlsError,
                    InstallFailed,
                    VersionMismatch,
                    SetupFailed,
                    PodCannotStart -> Kind.NeedsPerson;
            case CheckFailed,
                    PermissionDenied,
                    SubagentFailed,
                    NoResult,
                    MaxTurns,
                    CostLimit,
                    CaseTimeout,
                    DeadlineExceeded -> Kind.WorkFailed;
            case OutOfMemory, PodLost, Cancelled -> Kind.Stopped;
            case NotEnoughTime, StillRunning, LockTimeout, UpstreamFailed -> Kind.Skipped;
        };
    }

    /** Whether no amount of waiting will change it. */
    public boolean needsPerson() {
        return kind() == Kind.NeedsPerson;
    }
}
