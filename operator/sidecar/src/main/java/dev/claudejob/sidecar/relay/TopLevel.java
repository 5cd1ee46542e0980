package dev.claudejob.sidecar.relay;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.claudejob.core.Json;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Set;

/** Reads a few fields of a JSON body while it is passed on. The rest is skipped without being decoded or kept. */
final class TopLevel {
    private static final JsonFactory PARSERS = JsonFactory.builder()
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxStringLength(4096).build())
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
            .build();

    private static final Set<String> WANTED = Set.of("model", "stream", "tools");

    private TopLevel() {}

    /**
     * Reads the body to its end.
     *
     * @param fields gets the wanted values, with a list as whether it has any item, and a reply's usage
     */
    static void read(InputStream body, ObjectNode fields, boolean reply) throws IOException {
        try (JsonParser parser = PARSERS.createParser(body)) {
            parser.nextToken();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                JsonToken token = parser.nextToken();
                if (reply && name.equals("usage")) {
                    fields.set(name, Json.MAPPER.<JsonNode>readTree(parser));
                } else if (!WANTED.contains(name) || token == JsonToken.START_OBJECT) {
                    parser.skipChildren();
                } else if (token == JsonToken.START_ARRAY) {
                    while (parser.nextToken() != JsonToken.END_ARRAY) {
                        fields.put(name, true);
                        parser.skipChildren();
                    }
                } else {
                    fields.put(name, parser.getText());
                }
            }
        } catch (JsonProcessingException | CharConversionException notJson) {
            // The other side will say so.
        }
        body.transferTo(OutputStream.nullOutputStream());
    }
}
