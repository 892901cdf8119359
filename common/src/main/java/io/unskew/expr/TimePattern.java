package io.unskew.expr;

import io.unskew.data.Days;
import io.unskew.data.UnskewException;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A pattern of {@link DateTimeFormatter}, as in Hive 4. The common ones, all digits, print with no object for each row. */
final class TimePattern {
    private static final String PLAIN = "(?:yyyy(?!y)|MM(?!M)|dd(?!d)|HH(?!H)|mm(?!m)|ss(?!s)|[-/:._ ]){1,32}";
    /** About three million years. */
    private static final long FARTHEST = 100_000_000_000_000L;

    private final DateTimeFormatter formatter;
    private final byte @Nullable [] plain;
    private final byte[] printed;

    TimePattern(String pattern) {
        formatter = formatter(pattern);
        printed = pattern.getBytes(StandardCharsets.UTF_8);
        plain = pattern.matches(PLAIN) ? printed.clone() : null;
    }

    static DateTimeFormatter formatter(String pattern) {
        try {
            return new DateTimeFormatterBuilder()
                    .parseCaseInsensitive()
                    .appendPattern(pattern)
                    .toFormatter(Locale.US);
        } catch (IllegalArgumentException e) {
            throw new UnskewException(
                    "%s is no date pattern: %s. Put plain letters in single quotes."
                            .formatted(SqlText.quote(pattern), e.getMessage()),
                    e);
        }
    }

    /** Gives the row an instant as the zone's clocks show it. */
    void print(Row row, long instant, int nanos, ZoneId zone) {
        if (instant < -FARTHEST || instant > FARTHEST) {
            return;
        }
        long clock = ClockFunctions.clock(instant, zone);
        long date = Days.split(Math.floorDiv(clock, Days.SECONDS));
        if (plain == null || Days.year(date) < 1 || Days.year(date) > 9999) {
            row.give(formatter.format(Instant.ofEpochSecond(instant, nanos).atZone(zone)));
            return;
        }
        int second = (int) Math.floorMod(clock, Days.SECONDS);
        int rest = 0;
        for (int at = plain.length - 1; at >= 0; at--) {
            if (at == plain.length - 1 || plain[at] != plain[at + 1]) {
                rest = switch (plain[at]) {
                    case 'y' -> Days.year(date);
                    case 'M' -> Days.month(date);
                    case 'd' -> Days.day(date);
                    case 'H' -> second / 3600;
                    case 'm' -> second / 60 % 60;
                    case 's' -> second % 60;
                    default -> -1;
                };
            }
            if (rest >= 0) {
                printed[at] = (byte) ('0' + rest % 10);
                rest /= 10;
            }
        }
        row.give(printed);
    }

    /** Returns the seconds since 1970, unless the text is no whole date in this pattern. */
    OptionalLong parse(String text, ZoneId zone) {
        try {
            TemporalAccessor parsed = formatter.parse(text);
            LocalDate date = parsed.query(TemporalQueries.localDate());
            LocalTime time = Objects.requireNonNullElse(parsed.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT);
            ZoneId named = Objects.requireNonNullElse(parsed.query(TemporalQueries.zone()), zone);
            return date == null
                    ? OptionalLong.empty()
                    : OptionalLong.of(date.atTime(time).atZone(named).toEpochSecond());
        } catch (DateTimeException misfit) {
            return OptionalLong.empty();
        }
    }
}
