package io.unskew.table.columnar;

import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;

/**
 * The calendar of older writers, which is Julian before 15 October 1582. The same date has another day number in it
 * than in the proleptic Gregorian calendar of our columns.
 */
public final class HybridCalendar {
    /** From this day on the calendars agree. */
    public static final long CHANGE = -141_427;

    private static final long DAY_MILLIS = 86_400_000;

    private HybridCalendar() {}

    /** A 29 February that only the Julian calendar has becomes 1 March. */
    public static long toProleptic(long day) {
        if (day >= CHANGE) {
            return day;
        }
        Calendar calendar = calendar();
        calendar.setTimeInMillis(Math.multiplyExact(day, DAY_MILLIS));
        int year = calendar.get(Calendar.YEAR);
        int signedYear = calendar.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year;
        return LocalDate.of(signedYear, calendar.get(Calendar.MONTH) + 1, 1).toEpochDay()
                + calendar.get(Calendar.DAY_OF_MONTH)
                - 1;
    }

    /** Returns a day that is not below {@link #CHANGE} for the ten days that the hybrid calendar leaves out. */
    public static long fromProleptic(long day) {
        if (day >= CHANGE) {
            return day;
        }
        LocalDate date = LocalDate.ofEpochDay(day);
        Calendar calendar = calendar();
        calendar.clear();
        calendar.set(date.getYear(), date.getMonthValue() - 1, date.getDayOfMonth());
        return Math.floorDiv(calendar.getTimeInMillis(), DAY_MILLIS);
    }

    private static Calendar calendar() {
        return new GregorianCalendar(TimeZone.getTimeZone(ZoneOffset.UTC), Locale.ROOT);
    }
}
