package io.unskew.expr;

import io.unskew.data.UnskewException;
import io.unskew.data.Utf8;
import java.util.Arrays;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;

/** Functions that look for a string or a regular expression in a string. */
final class SearchFunctions {
    private SearchFunctions() {}

    static void define(Family family) {
        family.rows(
                "instr(string text, string wanted) -> int",
                "The position of the first occurrence, from 1, or 0.",
                row -> locate(row, 0, 1, 1));
        family.nullAware(
                "locate(string wanted, string text, int start?) -> int",
                "Like instr, from a start position.",
                null,
                row -> {
                    if (!row.isNull(0) && !row.isNull(1)) {
                        locate(row, 1, 0, row.count() == 3 && row.isNull(2) ? 0 : row.integerOr(2, 1));
                    }
                });
        family.alias("locate", "position");
        family.rows(
                "find_in_set(string wanted, string list) -> int",
                "The position in a comma-separated list, from 1, or 0.",
                row -> row.give(Arrays.asList(row.string(1).split(",", -1)).indexOf(row.string(0)) + 1L));
        family.rows(
                "replace(string text, string old, string new) -> string",
                "The text with every occurrence replaced.",
                SearchFunctions::replace);
        family.rows(
                "substring_index(string text, string delimiter, int count) -> string",
                "The text before that many delimiters; if negative, the text after, from the end.",
                SearchFunctions::substringIndex);
        regex(
                family,
                "rlike(string text, string regex) -> boolean",
                "",
                (row, matcher) -> row.give(row.length(1) > 0 && matcher.find()));
        family.alias("rlike", "regexp");
        regex(
                family,
                "regexp_extract(string text, string regex, int group?) -> string",
                "A group of the first match, by default the first; '' with no match.",
                SearchFunctions::extract);
        regex(
                family,
                "regexp_replace(string text, string regex, string replacement) -> string",
                "The text with every match replaced; $1 names a group.",
                SearchFunctions::replaceMatches);
        regex(
                family,
                "split_at(string text, string regex, int index) -> string",
                "",
                (row, matcher) -> split(row, matcher, row.integer(2)));
        regex(
                family,
                "split_size(string text, string regex) -> int",
                "",
                (row, matcher) -> row.give(split(row, matcher, -1)));
    }

    private static void regex(Family family, String signature, String summary, BiConsumer<Row, Matcher> body) {
        Definition.Binder binder = (name, arguments) -> {
            if (arguments.get(1) instanceof Expr.Literal literal && literal.value() instanceof String pattern) {
                Regex.compile(pattern);
            }
            return new Expr.Call(name, arguments, new Signature(signature).result());
        };
        family.stateful(signature, summary, binder, () -> new Regex(body));
    }

    /** Returns where the wanted bytes first occur, or -1. */
    static int indexOf(byte[] data, int from, int to, byte[] wanted, int wantedFrom, int wantedTo) {
        int length = wantedTo - wantedFrom;
        for (int at = from; at <= to - length; at++) {
            if (length == 0
                    || (data[at] == wanted[wantedFrom]
                            && Arrays.equals(data, at, at + length, wanted, wantedFrom, wantedTo))) {
                return at;
            }
        }
        return -1;
    }

    private static int indexOf(Row row, int text, int from, int wanted) {
        return indexOf(row.data(text), from, row.to(text), row.data(wanted), row.from(wanted), row.to(wanted));
    }

    private static void locate(Row row, int text, int wanted, long start) {
        int found = start < 1
                ? -1
                : indexOf(row, text, Utf8.skip(row.data(text), row.from(text), row.to(text), start - 1), wanted);
        row.give(found < 0 ? 0 : Utf8.length(row.data(text), row.from(text), found) + 1);
    }

    private static void replace(Row row) {
        if (row.length(1) == 0) {
            row.checkLength((long) row.length(0) * row.length(2));
            row.give(row.string(0).replace("", row.string(2)));
            return;
        }
        int at = row.from(0);
        for (int found; (found = indexOf(row, 0, at, 1)) >= 0; at = found + row.length(1)) {
            row.append(row.data(0), at, found);
            row.append(2);
        }
        row.append(row.data(0), at, row.to(0));
        row.giveBuilt();
    }

    private static void substringIndex(Row row) {
        String text = row.string(0);
        String delimiter = row.string(1);
        long count = delimiter.isEmpty() ? 0 : row.integer(2);
        int at = count > 0 ? -1 : text.length();
        for (long left = Math.abs(count); left > 0; left--) {
            at = count > 0 ? text.indexOf(delimiter, at + 1) : text.lastIndexOf(delimiter, at - 1);
            if (at < 0) {
                row.giveArgument(0);
                return;
            }
        }
        row.give(count == 0 ? "" : count > 0 ? text.substring(0, at) : text.substring(at + delimiter.length()));
    }

    private static void extract(Row row, Matcher matcher) {
        long group = row.integerOr(2, 1);
        if (!matcher.find()) {
            row.give("");
        } else if (group < 0 || group > matcher.groupCount()) {
            throw new UnskewException(
                    "regexp_extract asks for group %d, but its pattern has %d. Group 0 is the whole match."
                            .formatted(group, matcher.groupCount()));
        } else {
            row.give(matcher.group((int) group));
        }
    }

    private static void replaceMatches(Row row, Matcher matcher) {
        if (!matcher.find()) {
            row.giveArgument(0);
            return;
        }
        String replacement = row.string(2);
        StringBuilder result = new StringBuilder();
        try {
            do {
                matcher.appendReplacement(result, replacement);
                row.checkLength(result.length());
            } while (matcher.find());
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new UnskewException(
                    "regexp_replace cannot use its replacement: " + e.getMessage()
                            + ". Put a backslash before a plain $ or backslash.",
                    e);
        }
        row.give(matcher.appendTail(result).toString());
    }

    /** Walks the pieces as {@link String#split} cuts them, keeping empty ones. Gives the wanted one, or counts them. */
    private static long split(Row row, Matcher matcher, long wanted) {
        long index = 0;
        int from = 0;
        int to = matcher.regionEnd();
        while (matcher.find()) {
            if (matcher.end() == 0) {
                continue;
            }
            if (index == wanted) {
                to = matcher.start();
                break;
            }
            index++;
            from = matcher.end();
        }
        if (index == wanted && matcher.regionEnd() == row.length(0)) {
            row.give(row.data(0), row.from(0) + from, row.from(0) + to);
        } else if (index == wanted) {
            row.give(row.string(0).substring(from, to));
        }
        return index + 1;
    }
}
