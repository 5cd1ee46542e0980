package dev.claudejob.core.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.claudejob.core.BadValueException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScheduleTest {
    private static final ZoneId UTC = ZoneId.of("UTC");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 5 * * *             | Asia/Tokyo    | 2027-01-01T00:00:00Z | 2027-01-01T20:00:00Z | 2027-01-02T20:00:00Z
            @weekly               | UTC           | 2027-01-01T00:00:00Z | 2027-01-03T00:00:00Z | 2027-01-10T00:00:00Z
            0 0 ? * 7             | UTC           | 2027-01-01T00:00:00Z | 2027-01-03T00:00:00Z | 2027-01-10T00:00:00Z
            0 0 * * FRI-7         | UTC           | 2027-01-02T00:00:00Z | 2027-01-03T00:00:00Z | 2027-01-08T00:00:00Z
            0 0 * * 1/2           | UTC           | 2027-01-01T00:00:00Z | 2027-01-04T00:00:00Z | 2027-01-06T00:00:00Z
            0 0 5 * mon           | UTC           | 2027-01-01T00:00:00Z | 2027-01-04T00:00:00Z | 2027-01-05T00:00:00Z
            0 0 */1 * mon         | UTC           | 2027-01-01T00:00:00Z | 2027-01-04T00:00:00Z | 2027-01-11T00:00:00Z
            0 0 */2 * mon         | UTC           | 2027-01-01T00:00:00Z | 2027-01-03T00:00:00Z | 2027-01-04T00:00:00Z
            0 0 29 Feb *          | UTC           | 2096-03-01T00:00:00Z | 2104-02-29T00:00:00Z | 2108-02-29T00:00:00Z
            0 5 * * *; 0  5,6 * * *; | UTC        | 2027-01-01T00:00:00Z | 2027-01-01T05:00:00Z | 2027-01-01T06:00:00Z
            30 2 * * *            | Europe/Berlin | 2027-03-27T12:00:00Z | 2027-03-28T01:00:00Z | 2027-03-29T00:30:00Z
            30 2 * * *            | Europe/Berlin | 2027-10-30T12:00:00Z | 2027-10-31T00:30:00Z | 2027-11-01T01:30:00Z
            0,30 2,3 * * *        | Europe/Berlin | 2027-03-27T12:00:00Z | 2027-03-28T01:00:00Z | 2027-03-28T01:30:00Z
            """)
    void theNextTwoSlots(String line, String zone, Instant after, Instant first, Instant second) {
        Schedule schedule = Schedule.parse(line, Schedule.parseZone(zone));

        assertThat(schedule.next(after)).isEqualTo(first);
        assertThat(schedule.next(first)).isEqualTo(second);
    }

    @Test
    void linesOfABlockScalarWorkLikeSemicolons() {
        assertThat(Schedule.parse("0 6 * * *\r\n0\t5 * * *\r\n", UTC).next(Instant.EPOCH))
                .isEqualTo("1970-01-01T05:00:00Z");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 5 * *          | five fields
            @reboot          | five fields
            60 * * * *       | minute; use 0-59
            * * L * *        | day of month
            * * * * 5#2      | day of week
            * 5-2 * * *      | rising range
            */0 * * * *      | minute
            0 0 31 4,6 *     | never fires
            TZ=UTC 0 5 * * * | spec.timeZone
            ;                | no cron line
            """)
    void mistakesAreExplained(String line, String advice) {
        assertThatThrownBy(() -> Schedule.parse(line, UTC))
                .isInstanceOf(BadValueException.class)
                .hasMessageContaining(advice);
    }

    /** The oracle walks every real minute, and fires when the wall clock first reaches or passes a listed time. */
    @Test
    void randomSchedulesAgreeWithAWalkThroughDaylightSavingChanges() {
        var random = new Random(1);
        for (int round = 0; round < 400; round++) {
            ZoneId zone =
                    ZoneId.of(List.of("Europe/Berlin", "America/Santiago", "Australia/Lord_Howe", "America/New_York")
                            .get(random.nextInt(4)));
            Instant start = zone.getRules()
                    .nextTransition(Instant.parse("2027-01-01T00:00:00Z").plus(Duration.ofDays(random.nextInt(700))))
                    .getInstant()
                    .minus(Duration.ofDays(1));
            Set<Integer> minutes = random.ints(3, 0, 60).boxed().collect(Collectors.toSet());
            Set<Integer> hours = random.ints(12, 0, 24).boxed().collect(Collectors.toSet());
            Schedule schedule = Schedule.parse(list(minutes) + " " + list(hours) + " * * *", zone);

            List<Instant> expected = new ArrayList<>();
            LocalDateTime reached = LocalDateTime.ofInstant(start, zone);
            Instant end = start.plus(Duration.ofDays(2));
            for (Instant time = start; !time.isAfter(end); time = time.plusSeconds(60)) {
                boolean fires = false;
                while (reached.isBefore(LocalDateTime.ofInstant(time, zone))) {
                    reached = reached.plusMinutes(1);
                    fires |= minutes.contains(reached.getMinute()) && hours.contains(reached.getHour());
                }
                if (fires) {
                    expected.add(time);
                }
            }
            assertThat(Stream.iterate(schedule.next(start), slot -> !slot.isAfter(end), schedule::next))
                    .containsExactlyElementsOf(expected);
            assertThat(schedule.latest(start, end)).contains(expected.getLast());
        }
    }

    @Test
    void randomTextIsAScheduleOrAnExplainedMistake() {
        var random = new Random(2);
        List<String> pieces = List.of(
                "*",
                "*",
                "*",
                "1",
                "7",
                "31",
                "2-5",
                "*/3",
                "?",
                "jan",
                "MON",
                "-",
                "/",
                ",",
                "",
                "99999999999",
                "٣",
                "\0");
        int accepted = 0;
        for (int round = 0; round < 20_000; round++) {
            String line = Stream.generate(() -> pieces.get(random.nextInt(pieces.size()))
                            + (random.nextInt(6) == 0 ? pieces.get(random.nextInt(pieces.size())) : ""))
                    .limit(5)
                    .collect(Collectors.joining(" "));
            try {
                assertThat(Schedule.parse(line, UTC).next(Instant.EPOCH)).isAfter(Instant.EPOCH);
                accepted++;
            } catch (BadValueException e) {
                assertThat(e).hasMessageContaining(";");
            }
        }
        assertThat(accepted).isBetween(100, 10_000);
    }

    private static String list(Set<Integer> values) {
        return values.stream().map(String::valueOf).collect(Collectors.joining(","));
    }
}
