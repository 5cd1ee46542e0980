package dev.claudejob.core.stream;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class MaskerTest {
    @Test
    void masksLongValuesTheirLinesAndOverlaps() {
        var masker =
                new Masker(List.of("abcdefghijkl\n", "ghijklmnopqr", "us-east-1", "BEGIN\n  line-of-a-key-file\nEND"));

        assertThat(masker.mask("<abcdefghijklmnopqr> us-east-1 2:line-of-a-key-file"))
                .isEqualTo("<***> us-east-1 2:***");
    }
}
