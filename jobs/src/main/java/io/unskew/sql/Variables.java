package io.unskew.sql;

import io.unskew.data.UnskewException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Fills in {@code ${NAME}}, {@code ${hivevar:NAME}}, {@code ${hiveconf:NAME}} and their like, as Hive does. */
public final class Variables {
    /** Hive's own limit on values that name other variables. */
    private static final int MAX_DEPTH = 40;

    private Variables() {}

    /**
     * Comments are left alone. A name is looked up as written, and then without {@code hivevar:} or {@code hiveconf:};
     * {@code env:} and {@code system:} read the environment and the system properties.
     */
    public static String substitute(String text, Map<String, String> values) {
        if (!text.contains("${")) {
            return text;
        }
        StringBuilder filled = new StringBuilder();
        int copied = 0;
        int at = 0;
        while (at < text.length()) {
            int end = Sql.endOfComment(text, at);
            if (end > at) {
                filled.append(expand(text.substring(copied, at), values)).append(text, at, end);
                copied = end;
                at = end;
            } else {
                at = Math.max(at + 1, Sql.endOfQuotes(text, at));
            }
        }
        return filled.append(expand(text.substring(copied), values)).toString();
    }

    /** Fills in every variable of a text that is not SQL, such as the value of a setting. */
    public static String expand(String text, Map<String, String> values) {
        String current = text;
        for (int depth = 0; depth < MAX_DEPTH; depth++) {
            String next = expandInnermost(current, values);
            if (next == null) {
                return current;
            }
            current = next;
        }
        throw new UnskewException("variables name each other more than %d levels deep. Check for one that names itself."
                .formatted(MAX_DEPTH));
    }

    private static @Nullable String expandInnermost(String text, Map<String, String> values) {
        StringBuilder filled = new StringBuilder();
        int copied = 0;
        for (int open = text.indexOf("${"); open >= 0; open = text.indexOf("${", open + 2)) {
            int close = open + 2;
            while (close < text.length() && "}$ \n".indexOf(text.charAt(close)) < 0) {
                close++;
            }
            if (close > open + 2 && text.startsWith("}", close)) {
                filled.append(text, copied, open).append(lookUp(text.substring(open + 2, close), values));
                copied = close + 1;
                Fragment.requireShort(filled.length());
            }
        }
        return copied == 0 ? null : filled.append(text, copied, text.length()).toString();
    }

    private static String lookUp(String name, Map<String, String> values) {
        int colon = name.indexOf(':');
        String bare = name.substring(colon + 1);
        String value = values.containsKey(name)
                ? values.get(name)
                : switch (name.substring(0, colon + 1)) {
                    case "hivevar:", "hiveconf:" -> values.get(bare);
                    case "env:" -> System.getenv(bare);
                    case "system:" -> bare.isEmpty() ? null : System.getProperty(bare);
                    default -> null;
                };
        if (value == null) {
            throw new UnskewException(
                    "${%s} is not set. Pass --define %s=VALUE.".formatted(name, name.startsWith("hive") ? bare : name));
        }
        return value;
    }
}
