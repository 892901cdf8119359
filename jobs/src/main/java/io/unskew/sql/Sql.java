package io.unskew.sql;

import io.unskew.data.UnskewException;

/** Writes names and strings into HiveQL so that they read back unchanged, and reads them. */
public final class Sql {
    private Sql() {}

    public static String quoteName(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    public static String quoteString(String text) {
        StringBuilder quoted = new StringBuilder("'");
        for (int at = 0; at < text.length(); at++) {
            char c = text.charAt(at);
            switch (c) {
                case '\'', '\\' -> quoted.append('\\').append(c);
                case '\t' -> quoted.append("\\t");
                case '\n' -> quoted.append("\\n");
                case '\r' -> quoted.append("\\r");
                default -> {
                    boolean opensVariable = c == '$' && text.startsWith("{", at + 1);
                    if (c < ' ' || c == 127 || opensVariable) {
                        quoted.append("\\%03o".formatted((int) c));
                    } else {
                        quoted.append(c);
                    }
                }
            }
        }
        return quoted.append('\'').toString();
    }

    static String unquoteName(String token) {
        return token.startsWith("`") ? token.substring(1, token.length() - 1).replace("``", "`") : token;
    }

    /** Follows Hive: an unknown escape gives its character, but {@code \%} and {@code \_} stay whole for LIKE. */
    static String unquoteString(String token) {
        StringBuilder text = new StringBuilder();
        int end = token.length() - 1;
        int at = 1;
        while (at < end) {
            char c = token.charAt(at++);
            if (c != '\\') {
                text.append(c);
            } else if (token.charAt(at) == 'u' && digits(token, at + 1, 4, 16)) {
                text.append((char) Integer.parseInt(token, at + 1, at + 5, 16));
                at += 5;
            } else if (token.charAt(at) <= '3' && digits(token, at, 3, 8)) {
                text.append((char) Integer.parseInt(token, at, at + 3, 8));
                at += 3;
            } else {
                char escaped = token.charAt(at++);
                switch (escaped) {
                    case '0' -> text.append('\0');
                    case 'b' -> text.append('\b');
                    case 'n' -> text.append('\n');
                    case 'r' -> text.append('\r');
                    case 't' -> text.append('\t');
                    case 'Z' -> text.append('\032');
                    case '%', '_' -> text.append('\\').append(escaped);
                    default -> text.append(escaped);
                }
            }
        }
        return text.toString();
    }

    private static boolean digits(String token, int from, int count, int radix) {
        return from + count < token.length()
                && token.substring(from, from + count).chars().allMatch(c -> Character.digit(c, radix) >= 0);
    }

    /** Returns the end of the quoted text that starts here, or {@code at} if none does. */
    static int endOfQuotes(String text, int at) {
        char quote = text.charAt(at);
        if (quote != '\'' && quote != '"' && quote != '`') {
            return at;
        }
        int end = at + 1;
        while (end < text.length() && text.charAt(end) != quote) {
            end += text.charAt(end) == '\\' && quote != '`' ? 2 : 1;
        }
        return end < text.length() ? end + 1 : text.length();
    }

    /** Returns the end of the comment that starts here, or {@code at} if none does. */
    static int endOfComment(String text, int at) {
        if (text.startsWith("--", at)) {
            int end = at;
            while (end < text.length() && text.charAt(end) != '\n' && text.charAt(end) != '\r') {
                end++;
            }
            return end;
        }
        if (text.startsWith("/*", at)) {
            int end = text.indexOf("*/", at + 2);
            if (end < 0) {
                long line = 1 + text.chars().limit(at).filter(c -> c == '\n').count();
                throw new UnskewException("line " + line + ": this comment is never closed. End it with */.");
            }
            return end + 2;
        }
        return at;
    }
}
