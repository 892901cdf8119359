package io.unskew.report;

import io.unskew.table.AlignedTable;
import java.util.HexFormat;

/** Users' data on its way to a terminal, which would obey its control characters. */
public final class Printable {
    private Printable() {}

    /** Spells out every control character, line breaks included, and the marks that reverse the direction of text. */
    public static String line(String text) {
        return escape(text, false);
    }

    /** Like {@link #line}, but keeps line breaks and tabs. */
    public static String lines(String text) {
        return escape(text.replace("\r\n", "\n"), true);
    }

    /** Like {@link #line}, cut to at most {@code length} characters of the text. */
    public static String shortened(String text, int length) {
        return text.codePointCount(0, text.length()) <= length
                ? line(text)
                : line(text.substring(0, text.offsetByCodePoints(0, length))) + "...";
    }

    /** Like {@link #line}, cut to at most so many columns of a terminal. */
    static String fitted(String text, int columns) {
        // Marks that take no room could otherwise make the text as long as they like.
        String shown = shortened(text, 2 * columns);
        if (AlignedTable.width(shown) <= columns) {
            return shown;
        }
        int end = 0;
        for (int used = "...".length(); ; ) {
            int next = shown.offsetByCodePoints(end, 1);
            used += AlignedTable.width(shown.substring(end, next));
            if (used > columns) {
                return shown.substring(0, end) + "...";
            }
            end = next;
        }
    }

    private static String escape(String text, boolean keepLayout) {
        StringBuilder safe = new StringBuilder(text.length());
        for (int at = 0; at < text.length(); at++) {
            char next = text.charAt(at);
            if (next == '\n' || next == '\t') {
                safe.append(keepLayout ? String.valueOf(next) : next == '\n' ? "\\n" : "\\t");
            } else if (Character.isISOControl(next) || reordersText(next)) {
                safe.append("\\u").append(HexFormat.of().toHexDigits(next));
            } else {
                safe.append(next);
            }
        }
        return safe.toString();
    }

    private static boolean reordersText(char character) {
        return (character >= 0x2028 && character <= 0x202e) || (character >= 0x2066 && character <= 0x2069);
    }
}
