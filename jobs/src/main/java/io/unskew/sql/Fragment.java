package io.unskew.sql;

import io.unskew.data.UnskewException;
import java.util.ArrayList;
import java.util.List;

/**
 * A piece of HiveQL and its place, for messages.
 *
 * @param origin a file's name or an option such as {@code --where}; may be empty
 * @param line of its first character, from 1
 * @param column of its first character, from 1
 */
public record Fragment(String text, String origin, int line, int column) {
    /** The most characters in one statement or option. */
    public static final int MAX_LENGTH = 4_000_000;

    public static Fragment of(String text, String origin) {
        return new Fragment(text, origin, 1, 1);
    }

    /** Cuts a script at its semicolons. A statement starts at its first word, and empty ones are left out. */
    public static List<Fragment> split(String script, String origin) {
        List<Fragment> statements = new ArrayList<>();
        int line = 1;
        int lineStart = 0;
        int at = 0;
        while (at < script.length()) {
            char first = script.charAt(at);
            int end = Sql.endOfComment(script, at);
            if (first == ';' || first == '\uFEFF' || Character.isWhitespace(first) || Character.isSpaceChar(first)) {
                end = at + 1;
            } else if (end == at) {
                end = isSetting(script, at) ? endOfSetting(script, at) : endOfStatement(script, at);
                statements.add(new Fragment(script.substring(at, end), origin, line, at - lineStart + 1));
            }
            for (; at < end; at++) {
                if (script.charAt(at) == '\n') {
                    line++;
                    lineStart = at + 1;
                }
            }
        }
        return statements;
    }

    private static int endOfStatement(String script, int start) {
        int at = start;
        while (at < script.length() && script.charAt(at) != ';') {
            at = Math.max(at + 1, Math.max(Sql.endOfQuotes(script, at), Sql.endOfComment(script, at)));
        }
        return at;
    }

    /** A setting's value is free text: a glob in it opens no comment, and a lone apostrophe no string. */
    private static int endOfSetting(String script, int start) {
        int at = start;
        while (at < script.length() && (script.charAt(at) != ';' || script.charAt(at - 1) == '\\')) {
            boolean opensValue = script.charAt(at - Math.min(at, 1)) == '=';
            at = Math.max(at + 1, opensValue ? Sql.endOfQuotes(script, at) : at);
        }
        return at;
    }

    private static boolean isSetting(String text, int at) {
        return text.regionMatches(true, at, "set", 0, 3)
                && (at + 3 == text.length() || !Character.isLetterOrDigit(text.charAt(at + 3)));
    }

    /** Whether this is a SET statement, which the grammar does not read. */
    public boolean isSetting() {
        return isSetting(text, 0);
    }

    public Fragment with(String otherText) {
        return new Fragment(otherText, origin, line, column);
    }

    /** Names the line on which this starts. */
    public String place() {
        return (origin.isEmpty() ? "" : origin + ", ") + "line " + line;
    }

    static void requireShort(int length) {
        if (length > MAX_LENGTH) {
            throw new UnskewException(
                    "a statement may have at most %,d characters. Put long lists of values in a table."
                            .formatted(MAX_LENGTH));
        }
    }
}
