package io.unskew.data;

import java.nio.charset.StandardCharsets;
import java.time.ZoneId;

/** Reads dates and timestamps: {@code yyyy-M-d}, then perhaps a space or T, and {@code H:m[:s[.fffffffff]]}. */
final class TimeParser extends ScalarParser {
    private static final int NANO_DIGITS = 9;

    private final Rule rule;
    private byte[] data = {};
    private int at;
    private int end;
    private long nanos;

    TimeParser(Type type, Rule rule) {
        super(type);
        this.rule = rule;
    }

    @Override
    boolean read(byte[] text, int from, int to) {
        data = text;
        at = from;
        end = to;
        int year = number(4);
        int month = at - from == 4 && skip('-') ? number(2) : -1;
        int day = skip('-') ? number(2) : -1;
        if (month < 1 || month > 12 || day < 1 || (day > 28 && day > Days.inMonth(year, month))) {
            return false;
        }
        long days = Days.of(year, month, day);
        nanos = 0;
        boolean dateOnly = at == end;
        if (!dateOnly && !skip(' ') && !skip('T')) {
            return false;
        }
        int seconds = dateOnly || (!wide && rule == Rule.CAST) ? 0 : timeOfDay();
        high = days * Days.SECONDS + seconds;
        low = wide ? nanos : days;
        return wide ? seconds >= 0 : seconds == 0 && nanos == 0;
    }

    private int timeOfDay() {
        int hour = number(2);
        int minute = skip(':') ? number(2) : -1;
        int second = 0;
        if (skip(':')) {
            second = number(2);
            if (skip('.')) {
                int from = at;
                nanos = number(NANO_DIGITS) * Int128.tenTo(NANO_DIGITS - (at - from));
                while (at < end && Digits.isDigit(data[at])) {
                    at++;
                }
            }
        }
        boolean valid = (hour | minute | second | nanos) >= 0 && hour < 24 && minute < 60 && second < 60;
        return valid && endsWell() ? hour * 3600 + minute * 60 + second : -1;
    }

    /** A field may say that it is in UTC. Hive's CAST drops any zone and keeps the clock time. */
    private boolean endsWell() {
        if (at == end || (skip('Z') && at == end)) {
            return true;
        }
        if (skip('+') || skip('-')) {
            int hours = number(4);
            int minutes = skip(':') ? number(2) : 0;
            return at == end && (rule == Rule.CAST ? (hours | minutes) >= 0 : (hours | minutes) == 0);
        }
        if (!skip(' ')) {
            return false;
        }
        return isWord(data, at, end, "utc")
                || (rule == Rule.CAST && isZone(new String(data, at, end - at, StandardCharsets.UTF_8)));
    }

    private static boolean isZone(String name) {
        return name.matches("(GMT|UTC)?[+-]\\d{1,2}(:?\\d\\d)?")
                || ZoneId.getAvailableZoneIds().contains(name);
    }

    private boolean skip(char expected) {
        boolean found = at < end && data[at] == expected;
        at += found ? 1 : 0;
        return found;
    }

    /** Returns -1 if there is no digit. */
    private int number(int mostDigits) {
        int from = at;
        int value = 0;
        for (int limit = Math.min(end, from + mostDigits); at < limit && Digits.isDigit(data[at]); at++) {
            value = value * 10 + (data[at] - '0');
        }
        return at == from ? -1 : value;
    }
}
