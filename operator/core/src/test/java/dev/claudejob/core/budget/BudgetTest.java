package dev.claudejob.core.budget;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BudgetTest {
    private static final Instant DEADLINE = Instant.parse("2027-01-01T08:00:00Z");
    private static final Window WINDOW = new Window(DEADLINE, Duration.ofHours(1));

    @ParameterizedTest
    @CsvSource(textBlock = """
            05:00:00, 0,  7200,  7200000, 185, 10800
            06:00:00, 20, 4800,  4800000, 125, 7200
            07:30:00, 90, 1800,  1800000, 50,  1800
            06:56:40, 0,  200,   200000,  10,  3800
            06:59:58, 0,  2,     2000,    2,   3602
            07:00:30, 0,  -30,   1,       0,   3570
            08:00:10, 60, -10,   1,       0,   1
            """)
    void followsTheSlack(String time, long workedMinutes, long slack, long capMs, long retries, long activeDeadline) {
        Budget budget =
                Budget.derive(WINDOW, Duration.ofMinutes(workedMinutes), Instant.parse("2027-01-01T" + time + "Z"));

        assertThat(budget).isEqualTo(new Budget(slack, capMs, capMs, retries, activeDeadline));
    }
}
