package dev.claudejob.e2e;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.claudejob.core.status.Tokens;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A script being played, and what has been asked of it. */
public final class Conversation {
    /** @param fault the index of the script's fault that answered, or -1 */
    public record Call(Instant at, int turn, int fault, boolean toolCall, String userAgent, String credential) {}

    /**
     * @param lastHeaders by name in lower case
     * @param sent the usage of all replies, as far as each was sent
     */
    public record Log(List<Call> calls, @Nullable JsonNode lastRequest, Map<String, String> lastHeaders, Tokens sent) {}

    /** @param headers by name in lower case */
    record Request(JsonNode body, String model, Map<String, String> headers) {
        String credential() {
            return headers.getOrDefault("x-api-key", headers.getOrDefault("authorization", ""))
                    .replace("Bearer ", "");
        }

        String userAgent() {
            return headers.getOrDefault("user-agent", "");
        }
    }

    /** @param faultEnd when a timed fault will be over */
    record Step(Script.Turn turn, Script.@Nullable Fault fault, Instant faultEnd) {}

    private static final Pattern TO_CONTINUE = Pattern.compile("its id as ..to..: (\\w+)");

    private final Script script;
    private final List<Call> calls = new ArrayList<>();
    private @Nullable Request last;
    private Tokens sent = Tokens.NONE;

    Conversation(Script script) {
        this.script = script;
    }

    synchronized Step next(Request request, Instant now) {
        last = request;
        List<String> called = request.body
                .path("messages")
                .valueStream()
                .flatMap(message -> message.path("content")
                        .valueStream()
                        .filter(block -> block.path("type").asText().equals("tool_use"))
                        .limit(1))
                .map(block -> block.path("name").asText())
                .toList();
        // Continuing a subagent stands for the call that started it, which an old release drops from a resumed history.
        int position = called.size() - (called.containsAll(List.of("Agent", "SendMessage")) ? 1 : 0);
        Matcher toContinue = TO_CONTINUE.matcher(request.body.toString());
        if (toContinue.find() && !called.contains("SendMessage")) {
            return new Step(
                    new Script.Turn(
                            null,
                            "SendMessage",
                            Map.of("to", toContinue.group(1), "message", "Go on.", "summary", "Go on"),
                            0,
                            null),
                    null,
                    now);
        }
        Script.Turn turn = script.turns().get(Math.min(position, script.turns().size() - 1));
        for (int i = 0; i < script.faults().size(); i++) {
            Script.Fault fault = script.faults().get(i);
            int index = i;
            List<Call> hits = calls.stream().filter(call -> call.fault == index).toList();
            Instant end = requireNonNullElse(
                    fault.until(), (hits.isEmpty() ? now : hits.getFirst().at).plusSeconds(fault.seconds()));
            boolean over = (fault.times() > 0 && hits.size() >= fault.times())
                    || ((fault.seconds() > 0 || fault.until() != null) && !now.isBefore(end));
            if (fault.turn() == position
                    && !over
                    && (fault.credential() == null || fault.credential().equals(request.credential()))) {
                calls.add(new Call(now, position, i, false, request.userAgent(), request.credential()));
                return new Step(turn, fault, end);
            }
        }
        calls.add(new Call(now, position, -1, turn.tool() != null, request.userAgent(), request.credential()));
        return new Step(turn, null, now);
    }

    synchronized void count(Tokens tokens) {
        sent = sent.plus(tokens);
    }

    synchronized Log log() {
        return new Log(
                List.copyOf(calls), last == null ? null : last.body, last == null ? Map.of() : last.headers, sent);
    }
}
