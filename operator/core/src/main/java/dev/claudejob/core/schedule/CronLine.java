package dev.claudejob.core.schedule;

import dev.claudejob.core.BadValueException;
import dev.claudejob.core.schedule.CronField.Values;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Map;

/** One cron line in CronJob's dialect, over wall-clock time. */
record CronLine(Values minutes, Values hours, Values days, Values months, Values weekdays) {
    private static final Map<String, String> MACROS = Map.of(
            "@yearly", "0 0 1 1 *",
            "@annually", "0 0 1 1 *",
            "@monthly", "0 0 1 * *",
            "@weekly", "0 0 * * 0",
            "@daily", "0 0 * * *",
            "@midnight", "0 0 * * *",
            "@hourly", "0 * * * *");
    private static final LocalDate LEAP_YEAR = LocalDate.of(2028, 1, 1);

    static CronLine parse(String text) {
        if (text.startsWith("TZ=") || text.startsWith("CRON_TZ=")) {
            throw new BadValueException(text, "names a zone; put it in spec.timeZone instead");
        }
        String[] columns = MACROS.getOrDefault(text, text).split("\\s+", -1);
        if (columns.length != 5) {
            throw new BadValueException(
                    text,
                    "is not a cron line; write five fields (minute, hour, day of month, month, day of week) such as \"0 5 * * *\", or @hourly, @daily, @weekly, @monthly or @yearly");
        }
        var line = new CronLine(
                CronField.MINUTE.parse(columns[0]),
                CronField.HOUR.parse(columns[1]),
                CronField.DAY.parse(columns[2]),
                CronField.MONTH.parse(columns[3]),
                CronField.WEEKDAY.parse(columns[4]));
        if (LEAP_YEAR.datesUntil(LEAP_YEAR.plusYears(1)).noneMatch(line::firesOn)) {
            throw new BadValueException(text, "never fires; choose a day that the month has");
        }
        return line;
    }

    /** The first matching minute after the given time. Parsing has proved that there is one. */
    LocalDateTime next(LocalDateTime after) {
        LocalDateTime time = after.truncatedTo(ChronoUnit.MINUTES).plusMinutes(1);
        while (true) {
            if (!firesOn(time.toLocalDate())) {
                time = time.toLocalDate().plusDays(1).atStartOfDay();
            } else if (!hours.contains(time.getHour())) {
                time = time.withMinute(0).plusHours(1);
            } else if (!minutes.contains(time.getMinute())) {
                time = time.plusMinutes(1);
            } else {
                return time;
            }
        }
    }

    private boolean firesOn(LocalDate date) {
        boolean day = days.contains(date.getDayOfMonth());
        boolean weekday = weekdays.contains(date.getDayOfWeek().getValue() % 7);
        boolean eitherSuffices = !days.wildcard() && !weekdays.wildcard();
        return months.contains(date.getMonthValue()) && ((day && weekday) || (eitherSuffices && (day || weekday)));
    }
}
