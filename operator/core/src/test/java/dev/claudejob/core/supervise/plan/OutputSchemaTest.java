package dev.claudejob.core.supervise.plan;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.claudejob.core.Json;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutputSchemaTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        {'$schema':'https://json-schema.org/draft/2020-12/schema','type':'object','x-order':1} | {'type':'object'}
        {'properties':{'$schema':{'const':{'format':1}},'format':{'format':'date'}}} | {'properties':{'$schema':{'const':{'format':1}},'format':{'description':'Format: date.'}}}
        {'$defs':{'pair':{'prefixItems':[{'deprecated':true}],'items':false}}} | {'$defs':{'pair':{'items':[{}],'additionalItems':false}}}
        {'anyOf':[{'unevaluatedProperties':false}]} | {'anyOf':[{'additionalProperties':false}]}
        {'dependentRequired':{'a':['b']},'dependentSchemas':{'a':{'required':['c']}}} | {'dependencies':{'a':['b']},'allOf':[{'dependencies':{'a':{'required':['c']}}}]}
        {'minimum':1,'exclusiveMinimum':true,'maximum':2,'exclusiveMaximum':false} | {'exclusiveMinimum':1,'maximum':2}
        """)
    void otherDraftsAreSaidInDraftSeven(String given, String passed) {
        assertThat(OutputSchema.forCli(schema(given))).isEqualTo(schema(passed));
    }

    private static ObjectNode schema(String json) {
        return Json.read(json.replace('\'', '"'), ObjectNode.class);
    }
}
