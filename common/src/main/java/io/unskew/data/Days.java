package io.unskew.data;

import java.time.Month;
import java.time.Year;

/** The proleptic Gregorian calendar on days since 1970, with no object for each date. */
public final class Days {
    public static final long SECONDS = 86_400;
    /** The day of 0000-01-01, Hive's earliest date. */
    public static final long FIRST = -719_528;
    /** The day of 9999-12-31, Hive's latest date. */
    public static final long LAST = 2_932_896;

    // Years here start in March, which puts the leap day last, and repeat every 400.
    private static final long CYCLE = 146_097;
    private static final long MARCH_OF_YEAR_ZERO = -719_468;

    private Days() {}

    public static long of(int year, int month, int day) {
        long shifted = month <= 2 ? year - 1L : year;
        long inCycle = Math.floorMod(shifted, 400);
        long inYear = (153L * (month <= 2 ? month + 9 : month - 3) + 2) / 5 + day - 1;
        return Math.floorDiv(shifted, 400) * CYCLE
                + inCycle * 365
                + inCycle / 4
                - inCycle / 100
                + inYear
                + MARCH_OF_YEAR_ZERO;
    }

    /** Returns a day's date packed for {@link #year}, {@link #month} and {@link #day}. */
    public static long split(long days) {
        long inCycle = Math.floorMod(days - MARCH_OF_YEAR_ZERO, CYCLE);
        long years = (inCycle - inCycle / 1460 + inCycle / 36_524 - inCycle / (CYCLE - 1)) / 365;
        long inYear = inCycle - (365 * years + years / 4 - years / 100);
        long fromMarch = (5 * inYear + 2) / 153;
        long month = fromMarch < 10 ? fromMarch + 3 : fromMarch - 9;
        long year = years + Math.floorDiv(days - MARCH_OF_YEAR_ZERO, CYCLE) * 400 + (month <= 2 ? 1 : 0);
        return (year << 16) | (month << 8) | (inYear - (153 * fromMarch + 2) / 5 + 1);
    }

    public static int year(long date) {
        return (int) (date >> 16);
    }

    public static int month(long date) {
        return (int) (date >> 8) & 0xFF;
    }

    public static int day(long date) {
        return (int) date & 0xFF;
    }

    public static int inMonth(int year, int month) {
        return Month.of(month).length(Year.isLeap(year));
    }
}
