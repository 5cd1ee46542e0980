package dev.claudejob.core.stream;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Reads only the fields of a line that supervision uses. Most of a stream is tool input and output, which is skipped
 * without being decoded, and the agent can forge a line, so the tree is bounded.
 */
final class SparseJson {
    static final int MAX_DEPTH = 200;

    private static final int MAX_NODES = 10_000;
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    static final JsonFactory PARSERS = JsonFactory.builder()
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .build();
    /** Kept whole, as masked JSON in a text node. */
    static final String STRUCTURED = "structured_output";

    private static final String KEYED_BY_MODEL = "modelUsage";
    private static final Set<String> WANTED = new HashSet<>(List.of("""
            type subtype timestamp written_at claude_code_version model fallback_model message id content
            parent_tool_use_id tool_name tasks attempt retry_delay_ms error_status error error_category subagent_retry
            usage_limit resets_at rate_limit_info status resetsAt rateLimitType overageDisabledReason api_error
            api_error_status api_error_code api_error_type api_error_params is_error result errors num_turns
            total_cost_usd modelUsage inputTokens outputTokens cacheReadInputTokens cacheCreationInputTokens
            permission_denials subagent_stats failed killed system mcp_servers name stop_reason error_code
            agent_id task_id task_type subagent_type""".split("\\s+")));

    private static final Set<String> WORDS =
            Set.of("type", "parent_tool_use_id", "message", "model", "content", "text", "refusal_retry", "result");

    private final Set<String> wanted;
    private final JsonParser parser;
    private final UnaryOperator<String> mask;
    private int nodes;

    private SparseJson(JsonParser parser, Set<String> wanted, UnaryOperator<String> mask) {
        this.wanted = wanted;
        this.mask = mask;
        this.parser = parser;
    }

    /** The missing node for anything but one whole JSON object within the limits. */
    static JsonNode read(byte[] line, int length, UnaryOperator<String> mask) {
        return read(line, length, WANTED, mask);
    }

    /** As {@link #read}, for who said what. Nothing is masked. */
    static JsonNode words(byte[] line, int length) {
        return read(line, length, WORDS, UnaryOperator.identity());
    }

    private static JsonNode read(byte[] line, int length, Set<String> wanted, UnaryOperator<String> mask) {
        try (JsonParser parser = PARSERS.createParser(line, 0, length)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                return NODES.missingNode();
            }
            JsonNode object = new SparseJson(parser, wanted, mask).value("");
            return parser.nextToken() == null ? object : NODES.missingNode();
        } catch (IOException notJson) {
            return NODES.missingNode();
        }
    }

    private JsonNode value(String name) throws IOException {
        if (++nodes > MAX_NODES) {
            throw new IOException("too many values");
        }
        return switch (parser.currentToken()) {
            case START_OBJECT -> object(name.equals(KEYED_BY_MODEL));
            case START_ARRAY -> array();
            case VALUE_STRING -> name.equals("content") ? NODES.nullNode() : NODES.textNode(parser.getText());
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> NODES.numberNode(parser.getDoubleValue());
            case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(parser.getBooleanValue());
            default -> NODES.nullNode();
        };
    }

    private JsonNode object(boolean everyField) throws IOException {
        ObjectNode object = NODES.objectNode();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            parser.nextToken();
            if (everyField || wanted.contains(name)) {
                object.set(name, value(name));
            } else if (name.equals(STRUCTURED) && parser.currentToken() == JsonToken.START_OBJECT) {
                object.put(name, MaskedJson.value(parser, mask));
            } else {
                parser.skipChildren();
            }
        }
        return object;
    }

    private JsonNode array() throws IOException {
        ArrayNode array = NODES.arrayNode();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            array.add(value(""));
        }
        return array;
    }
}
