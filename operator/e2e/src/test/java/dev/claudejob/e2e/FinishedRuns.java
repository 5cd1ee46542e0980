package dev.claudejob.e2e;

import static dev.claudejob.e2e.Cluster.CLIENT;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.claudejob.api.run.ClaudeRun;
import dev.claudejob.core.Json;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Writes finished runs straight into the cluster, while the operator is away, with the status of a real one. */
final class FinishedRuns {
    private final ObjectNode model;

    FinishedRuns(ClaudeRun real) {
        model = CLIENT.getKubernetesSerialization().convertValue(real, ObjectNode.class);
        model.withObjectProperty("status").put("result", "An answer of ordinary length. ".repeat(30));
    }

    void add(HasMetadata owner, String label, long number, Consumer<ObjectNode> edit) {
        ObjectNode run = model.deepCopy();
        String name = owner.getMetadata().getName() + "-" + number;
        run.putObject("metadata")
                .put("name", name)
                .put("namespace", owner.getMetadata().getNamespace())
                .putPOJO("labels", Map.of(label, owner.getMetadata().getName()))
                .putPOJO(
                        "ownerReferences",
                        List.of(Map.of(
                                "apiVersion",
                                owner.getApiVersion(),
                                "kind",
                                owner.getKind(),
                                "name",
                                owner.getMetadata().getName(),
                                "uid",
                                owner.getMetadata().getUid())));
        run.withObject("/spec/origin").put("number", number);
        run.withObjectProperty("status").put("name", name);
        edit.accept(run);
        String path = "/apis/claudejob.dev/v1alpha1/namespaces/%s/clauderuns"
                .formatted(owner.getMetadata().getNamespace());
        ObjectNode created = Json.read(CLIENT.raw(path, "POST", Json.write(run)), ObjectNode.class);
        CLIENT.raw(path + "/" + name + "/status", "PUT", Json.write(created.set("status", run.get("status"))));
    }
}
