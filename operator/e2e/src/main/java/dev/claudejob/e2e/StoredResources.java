package dev.claudejob.e2e;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.claudejob.core.Json;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** Jobs, runs and pods as release 0.1.0 left them in a cluster. */
final class StoredResources {
    private StoredResources() {}

    static List<ObjectNode> read() throws IOException {
        try (InputStream lines = requireNonNull(StoredResources.class.getResourceAsStream("/stored-by-0.1.0.jsonl"))) {
            return Json.MAPPER
                    .readerFor(ObjectNode.class)
                    .<ObjectNode>readValues(lines)
                    .readAll();
        }
    }
}
