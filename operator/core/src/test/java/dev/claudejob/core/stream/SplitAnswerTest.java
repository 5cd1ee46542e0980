package dev.claudejob.core.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SplitAnswerTest {
    private final SplitAnswer answer = new SplitAnswer();

    @Test
    void wordsBeforeAToolCallAndASubagentsAreNoPartOfTheAnswer() {
        said("I will look.");
        line("{'type':'assistant','message':{'content':[{'type':'tool_use'}]}}");
        said("One, ");
        line("{'type':'assistant','parent_tool_use_id':'1','message':{'content':[{'type':'text','text':'aside'}]}}");
        said("two, ");
        said("three.");

        assertThat(endingWith("three.")).contains("One, two, three.");
    }

    @Test
    void aModelThatStartsOverIsNotQuotedTwice() {
        said("One, ");
        said("One, two.");

        assertThat(endingWith("One, two.")).contains("One, two.");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"'refusal_retry':true", "'message':{'content':[{'type':'text','text':'Stop hook feedback'}]}"})
    void anAnswerThatWasTurnedDownIsLeftOut(String userLine) {
        said("Wrong.");
        line("{'type':'user'," + userLine + "}");
        said("Right.");

        assertThat(endingWith("Right.")).contains("Right.");
    }

    private Optional<String> endingWith(String text) {
        line("{'type':'result','result':'" + text + "'}");
        return answer.whole();
    }

    private void said(String text) {
        line("{'type':'assistant','message':{'content':[{'type':'text','text':'" + text + "'}]}}");
    }

    private void line(String json) {
        byte[] bytes = json.replace('\'', '"').getBytes(UTF_8);
        answer.line(bytes, bytes.length);
    }
}
