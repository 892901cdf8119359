package io.unskew.report;

import io.unskew.profile.Estimate;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;

/** Estimates as people read them, with no more digits than they have earned. */
final class Amounts {
    private Amounts() {}

    /** Takes a share from 0 to 1. */
    static String share(double share) {
        if (share == 0 || share == 1) {
            return (int) (100 * share) + "%";
        }
        return share < 0.0001 ? "<0.01%" : percent(Math.min(share, 0.9999), RoundingMode.HALF_UP);
    }

    /** Rounds outwards, so that the range still holds. */
    static String shares(Estimate rows, long all) {
        return percent(rows.low() / all, RoundingMode.FLOOR) + " to "
                + percent(rows.high() / all, RoundingMode.CEILING);
    }

    static String rough(double count) {
        return digits(count, 3, RoundingMode.HALF_UP);
    }

    static String whole(double count) {
        return digits(count, 0, RoundingMode.HALF_UP);
    }

    /** The count if it is known, the likeliest if that is close, and otherwise the range. */
    static String count(Estimate count) {
        if (count.certain()) {
            return whole(count.value());
        }
        return count.high() <= 2 * count.low() ? "~" + rough(count.value()) : range(count);
    }

    static String range(Estimate count) {
        return digits(count.low(), 2, RoundingMode.FLOOR) + " to " + digits(count.high(), 2, RoundingMode.CEILING);
    }

    private static String percent(double share, RoundingMode rounding) {
        return BigDecimal.valueOf(100 * share).setScale(2, rounding).toPlainString() + "%";
    }

    /** The output of a join can be more than a long holds. */
    private static String digits(double count, int significant, RoundingMode rounding) {
        BigDecimal rounded =
                BigDecimal.valueOf(count).setScale(0, rounding).round(new MathContext(significant, rounding));
        return String.format(Locale.ROOT, "%,d", rounded.toBigInteger());
    }
}
