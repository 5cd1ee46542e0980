package dev.claudejob.core.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.StringWriter;
import java.util.function.UnaryOperator;

/** Rewrites JSON with its strings masked once decoded, since escapes would hide a secret from a search of the bytes. */
public final class MaskedJson {
    private MaskedJson() {}

    /** A line of the CLI's output, which need not be JSON. */
    public static String line(byte[] bytes, int length, UnaryOperator<String> mask) {
        try (JsonParser parser = SparseJson.PARSERS.createParser(bytes, 0, length)) {
            if (parser.nextToken() == JsonToken.START_OBJECT) {
                String json = value(parser, mask);
                if (parser.nextToken() == null) {
                    return json;
                }
            }
        } catch (IOException notJson) {
            // Masked as plain text below.
        }
        return mask.apply(new String(bytes, 0, length, UTF_8));
    }

    /** Consumes the value at which the parser stands. */
    static String value(JsonParser parser, UnaryOperator<String> mask) throws IOException {
        var text = new StringWriter();
        try (JsonGenerator copy = SparseJson.PARSERS.createGenerator(text)) {
            do {
                switch (parser.currentToken()) {
                    case FIELD_NAME -> copy.writeFieldName(mask.apply(parser.currentName()));
                    case VALUE_STRING -> copy.writeString(mask.apply(parser.getText()));
                    case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> copy.writeNumber(parser.getText());
                    default -> copy.copyCurrentEvent(parser);
                }
            } while (!copy.getOutputContext().inRoot() && parser.nextToken() != null);
        }
        return text.toString();
    }
}
