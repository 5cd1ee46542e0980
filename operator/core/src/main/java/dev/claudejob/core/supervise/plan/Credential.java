package dev.claudejob.core.supervise.plan;

import java.util.stream.Stream;

/** The variables that the relay keeps from the agent, spelled as they are. */
public enum Credential {
    ANTHROPIC_API_KEY,
    ANTHROPIC_AUTH_TOKEN,
    CLAUDE_CODE_OAUTH_TOKEN;

    public static boolean isOne(String variable) {
        return Stream.of(values()).anyMatch(credential -> credential.name().equals(variable));
    }

    /** What the agent has in its place. */
    public String placeholder() {
        return "held-by-the-relay-" + name();
    }
}
