package io.unskew.cli;

import io.unskew.table.Storage;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The values of {@code --read} and {@code --write}. A shell makes it hard to type a tab or {@code \001} as itself. */
final class FileOptions {
    private static final Set<String> CHARACTERS = Set.of(Storage.DELIMITER, Storage.ESCAPE, Storage.QUOTE);
    private static final Pattern ESCAPE = Pattern.compile("\\\\(t|\\\\|[0-7]{1,3}|x\\p{XDigit}{2}|u\\p{XDigit}{4})");

    private FileOptions() {}

    /** Resolves escapes only where a character is meant, so that {@code null=\N} stays as typed. */
    static String value(String key, String typed) {
        if (!CHARACTERS.contains(key)) {
            return typed;
        }
        return typed.equalsIgnoreCase("tab")
                ? "\t"
                : ESCAPE.matcher(typed).replaceAll(escape -> Matcher.quoteReplacement(character(escape.group(1))));
    }

    private static String character(String escape) {
        return switch (escape.charAt(0)) {
            case 't' -> "\t";
            case '\\' -> "\\";
            case 'x', 'u' -> Character.toString(Integer.parseInt(escape.substring(1), 16));
            default -> Character.toString(Integer.parseInt(escape, 8));
        };
    }
}
