package io.unskew.table.columnar;

import io.unskew.data.Days;
import io.unskew.data.LongColumn;
import io.unskew.data.UnskewException;
import io.unskew.data.WideColumn;
import io.unskew.table.Storage;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.TimeZone;

/**
 * Turns the numbers in a file into dates and wall-clock timestamps. Nothing here depends on the machine's zone.
 *
 * @param zone whose clock the stored instants are read on; UTC for values that are wall-clock times already
 * @param legacyOffsets whether the writer used {@link TimeZone}, which knows no offset from before 1900
 * @param hybrid whether the writer counted days in the {@link HybridCalendar}
 */
public record StoredTime(ZoneId zone, boolean legacyOffsets, boolean hybrid) {
    public static final long NANOS = 1_000_000_000;

    /** Returns the zone of files that do not record theirs. */
    public static ZoneId defaultZone(Storage storage) {
        return storage.option(Storage.TIME_ZONE).map(StoredTime::zoneOf).orElse(ZoneOffset.UTC);
    }

    static ZoneId zoneOf(String name) {
        try {
            return name.equals("UTC")
                    ? ZoneOffset.UTC
                    : ZoneId.of(name, ZoneId.SHORT_IDS).normalized();
        } catch (DateTimeException unknown) {
            throw new UnskewException(
                    "'%s' is not a time zone, such as Asia/Shanghai or +08:00".formatted(name), unknown);
        }
    }

    /** Returns this for values that were stored as wall-clock times. */
    public StoredTime local() {
        return new StoredTime(ZoneOffset.UTC, false, hybrid);
    }

    public LongColumn dates(LongColumn stored, int rows) {
        if (!hybrid) {
            return stored;
        }
        long[] days = new long[rows];
        for (int row = 0; row < rows; row++) {
            days[row] = HybridCalendar.toProleptic(stored.values()[row]);
        }
        return new LongColumn(days, stored.nulls());
    }

    /** Reads counts since 1970 of a unit that a second has {@code perSecond} of. */
    public WideColumn timestamps(LongColumn stored, int rows, long perSecond) {
        long[] seconds = new long[rows];
        long[] nanos = new long[rows];
        long nanosPerUnit = NANOS / perSecond;
        for (int row = 0; row < rows; row++) {
            seconds[row] = Math.floorDiv(stored.values()[row], perSecond);
            nanos[row] = (stored.values()[row] - seconds[row] * perSecond) * nanosPerUnit;
        }
        toWallClock(seconds, rows);
        return new WideColumn(seconds, nanos, stored.nulls());
    }

    /** Changes seconds since 1970 in place. */
    public void toWallClock(long[] seconds, int rows) {
        if (zone instanceof ZoneOffset offset) {
            for (int row = 0; row < rows; row++) {
                seconds[row] += offset.getTotalSeconds();
            }
        } else if (legacyOffsets) {
            TimeZone legacy = TimeZone.getTimeZone(zone);
            for (int row = 0; row < rows; row++) {
                seconds[row] += legacy.getOffset(seconds[row] * 1000) / 1000;
            }
        } else {
            ZoneRules rules = zone.getRules();
            for (int row = 0; row < rows; row++) {
                seconds[row] +=
                        rules.getOffset(Instant.ofEpochSecond(seconds[row])).getTotalSeconds();
            }
        }
        for (int row = 0; hybrid && row < rows; row++) {
            if (seconds[row] < HybridCalendar.CHANGE * Days.SECONDS) {
                long day = Math.floorDiv(seconds[row], Days.SECONDS);
                seconds[row] += (HybridCalendar.toProleptic(day) - day) * Days.SECONDS;
            }
        }
    }
}
