package dev.claudejob.e2e;

import com.fasterxml.jackson.databind.JsonNode;
import dev.claudejob.core.Json;
import java.time.Instant;
import java.util.Set;
import java.util.stream.Stream;

/** The test cluster's audit log. */
final class Audit {
    /** @param at when the server had answered */
    record Call(
            Instant at,
            String user,
            String pod,
            String verb,
            String resource,
            String namespace,
            String name,
            int code) {
        boolean is(String wantedVerb, String wantedResource, Space space) {
            return verb.equals(wantedVerb)
                    && resource.equals(wantedResource)
                    && namespace.equals(space.name)
                    && code < 300;
        }

        boolean operatorsWrite() {
            return user.endsWith(":" + Cluster.RELEASE)
                    && !Set.of("get", "list", "watch").contains(verb)
                    && !resource.equals("selfsubjectaccessreviews");
        }
    }

    private Audit() {}

    static Stream<Call> since(Instant time) {
        // A full log is renamed, so the newest lines can be in two files.
        String lines = Cluster.run(
                "bash",
                "-c",
                "cd \"$CLUSTER_STATE/log\" && find . -name 'audit*' -newermt @$0 -exec awk -F '\"stageTimestamp\":\"' -v from=$1 '$2 >= from' {} +",
                Long.toString(time.getEpochSecond() - 1),
                time.toString().substring(0, 19));
        return lines.lines()
                .filter(line -> line.endsWith("}"))
                .map(line -> Json.read(line, JsonNode.class))
                .map(call -> new Call(
                        Instant.parse(call.path("stageTimestamp").asText()),
                        call.at("/user/username").asText(),
                        call.at("/user/extra/authentication.kubernetes.io~1pod-name/0")
                                .asText(),
                        call.path("verb").asText(),
                        call.at("/objectRef/resource").asText()
                                + (call.at("/objectRef/subresource").isTextual()
                                        ? "/"
                                                + call.at("/objectRef/subresource")
                                                        .asText()
                                        : ""),
                        call.at("/objectRef/namespace").asText(),
                        call.at("/objectRef/name").asText(),
                        call.at("/responseStatus/code").asInt()))
                .filter(call -> !call.at.isBefore(time));
    }
}
