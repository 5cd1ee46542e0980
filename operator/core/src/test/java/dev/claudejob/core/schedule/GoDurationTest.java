package dev.claudejob.core.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.claudejob.core.BadValueException;
import java.time.Duration;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GoDurationTest {
    @ParameterizedTest
    @CsvSource({"90m, PT1H30M", "1h30m, PT1H30M", "1.5h, PT1H30M", ".5m, PT30S", "0s, PT0S", "1500ms, PT1.5S"})
    void readsGosForms(String text, Duration expected) {
        assertThat(GoDuration.parse(text)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"90", "", "1d", "-5m", "1h 30m", "PT5M", "5min", "1h30"})
    void anythingElseIsToldTheUnits(String text) {
        assertThatThrownBy(() -> GoDuration.parse(text)).hasMessageContaining("unit of s, m or h");
    }

    @Test
    void whatIsWrittenReadsBack() {
        new Random(3)
                .longs(5000, 0, GoDuration.MAX.toSeconds())
                .mapToObj(Duration::ofSeconds)
                .forEach(duration -> assertThat(GoDuration.parse(GoDuration.format(duration)))
                        .isEqualTo(duration));
    }

    @Test
    void randomTextIsInRangeOrAnExplainedMistake() {
        var random = new Random(4);
        for (int round = 0; round < 20_000; round++) {
            String text = random.ints(random.nextInt(1, 30), 0, 16)
                    .mapToObj(i -> "0123456789.hms-e".substring(i, i + 1))
                    .collect(Collectors.joining());
            try {
                assertThat(GoDuration.parse(text)).isBetween(Duration.ZERO, GoDuration.MAX);
            } catch (BadValueException e) {
                assertThat(e).hasMessageContaining(text);
            }
        }
    }
}
