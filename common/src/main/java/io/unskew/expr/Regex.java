package io.unskew.expr;

import io.unskew.data.UnskewException;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * Java's regular expressions, as in Hive, over one row's text at a time. The text counts how often it is read, which
 * turns runaway backtracking into an error that depends on the data alone and not on the clock.
 */
final class Regex implements CharSequence, Consumer<Row> {
    /** A few seconds of matching. */
    private static final long RESERVE = 300_000_000;

    private final BiConsumer<Row, Matcher> body;
    private final Remembered<Matcher> matcher =
            new Remembered<>(pattern -> compile(pattern).matcher(""));
    private char[] chars = {};
    private int length;
    private long steps = RESERVE;

    /** The body gets a matcher of the second argument over the first. */
    Regex(BiConsumer<Row, Matcher> body) {
        this.body = body;
    }

    static Pattern compile(String pattern) {
        try {
            return Pattern.compile(pattern);
        } catch (PatternSyntaxException e) {
            throw new UnskewException(
                    "%s is no regular expression: %s".formatted(SqlText.quote(pattern), e.getDescription()), e);
        }
    }

    @Override
    public void accept(Row row) {
        load(row);
        // Each row earns enough for a quadratic search, such as '.*x' makes.
        steps = Math.min(RESERVE + 100L * length, steps + 100_000 + 8L * length * Math.min(length, 1 << 20));
        try {
            body.accept(row, matcher.of(row, 1).reset(this));
        } catch (Runaway e) {
            throw failure(row, "backtracks too much", "Remove nested repetition, or anchor the pattern.");
        } catch (StackOverflowError e) {
            throw failure(
                    row, "repeats a group too often", "Use a class such as [ab]* for (a|b)*, or a possessive *+.");
        }
    }

    private UnskewException failure(Row row, String problem, String wayOut) {
        return new UnskewException("the regular expression %s %s on a value of %d characters. %s"
                .formatted(SqlText.quote(row.string(1)), problem, length, wayOut));
    }

    private void load(Row row) {
        byte[] data = row.data(0);
        int from = row.from(0);
        length = row.length(0);
        chars = chars.length < length ? new char[Math.max(length, 2 * chars.length)] : chars;
        int seen = 0;
        for (int i = 0; i < length; i++) {
            chars[i] = (char) data[from + i];
            seen |= data[from + i];
        }
        if (seen < 0) {
            String text = row.string(0);
            length = text.length();
            text.getChars(0, length, chars, 0);
        }
    }

    @Override
    public int length() {
        return length;
    }

    @Override
    public char charAt(int index) {
        if (--steps < 0) {
            throw new Runaway();
        }
        return chars[index];
    }

    @Override
    public String subSequence(int start, int end) {
        return new String(chars, start, end - start);
    }

    @Override
    public String toString() {
        return subSequence(0, length);
    }

    private static final class Runaway extends RuntimeException {}
}
