package io.unskew.report;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.List;

/** Numbers as people read them, whatever the locale. Sizes are decimal: 1 MB is 1,000,000 bytes. */
public final class Units {
    private static final List<String> PREFIXES = List.of("kB", "MB", "GB", "TB", "PB", "EB");

    private Units() {}

    public static String number(long number) {
        StringBuilder digits = new StringBuilder(Long.toString(number));
        for (int at = digits.length() - 3; at > (number < 0 ? 1 : 0); at -= 3) {
            digits.insert(at, ',');
        }
        return digits.toString();
    }

    /** Returns "1 file" or "2,000 files". */
    public static String count(long number, String noun) {
        return number(number) + " " + noun + (number == 1 ? "" : "s");
    }

    public static String bytes(long bytes) {
        if (bytes < 1000) {
            return count(bytes, "byte");
        }
        double scaled = bytes / 1000.0;
        int prefix = 0;
        while (scaled >= 999.95) {
            scaled /= 1000;
            prefix++;
        }
        return fixed(scaled, 1) + " " + PREFIXES.get(prefix);
    }

    /** Takes a share from 0 to 1. */
    public static String percent(double share) {
        return fixed(100 * share, share < 0.0995 ? 1 : 0) + "%";
    }

    public static String times(double ratio) {
        return fixed(ratio, ratio < 10 ? 2 : 1) + "x";
    }

    public static String time(Duration time) {
        if (time.toMinutes() == 0) {
            return fixed(time.toMillis() / 1000.0, 1) + " s";
        }
        return time.toHours() == 0
                ? time.toMinutes() + " min " + time.toSecondsPart() + " s"
                : time.toHours() + " h " + time.toMinutesPart() + " min";
    }

    private static String fixed(double value, int places) {
        return BigDecimal.valueOf(value).setScale(places, RoundingMode.HALF_UP).toPlainString();
    }
}
