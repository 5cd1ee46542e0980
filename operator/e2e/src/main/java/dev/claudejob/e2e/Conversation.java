package dev.claudejob.e2e;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A script being played, and what has been asked of it. */
public final class Conversation {
    /** @param fault the index of the script's fault that answered, or -1 */
    public record Call(Instant at, int turn, int fault, boolean toolCall, String userAgent) {}

    public record Log(List<Call> calls, @Nullable JsonNode lastRequest) {}

    /** @param faultEnd when a timed fault will be over */
    record Step(Script.Turn turn, Script.@Nullable Fault fault, Instant faultEnd) {}

    private final Script script;
    private final List<Call> calls = new ArrayList<>();
    private @Nullable JsonNode lastRequest;

    Conversation(Script script) {
        this.script = script;
    }

    synchronized Step next(JsonNode request, String userAgent, Instant now) {
        lastRequest = request;
        int position = (int) request.path("messages")
                .valueStream()
                .flatMap(message -> message.path("content").valueStream())
                .filter(block -> block.path("type").asText().equals("tool_use"))
                .count();
        Script.Turn turn = script.turns().get(Math.min(position, script.turns().size() - 1));
        for (int i = 0; i < script.faults().size(); i++) {
            Script.Fault fault = script.faults().get(i);
            int index = i;
            List<Call> hits = calls.stream().filter(call -> call.fault == index).toList();
            Instant end = requireNonNullElse(
                    fault.until(), (hits.isEmpty() ? now : hits.getFirst().at).plusSeconds(fault.seconds()));
            boolean over = (fault.times() > 0 && hits.size() >= fault.times())
                    || ((fault.seconds() > 0 || fault.until() != null) && !now.isBefore(end));
            if (fault.turn() == position && !over) {
                calls.add(new Call(now, position, i, false, userAgent));
                return new Step(turn, fault, end);
            }
        }
        calls.add(new Call(now, position, -1, turn.tool() != null, userAgent));
        return new Step(turn, null, now);
    }

    synchronized Log log() {
        return new Log(List.copyOf(calls), lastRequest);
    }
}
