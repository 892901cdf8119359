package io.unskew.expr;

import io.unskew.data.Type;
import io.unskew.data.Utf8;
import java.util.List;
import java.util.Locale;

/** Functions that measure, cut and build strings. They work on the bytes, and count in characters. */
final class StringFunctions {
    private StringFunctions() {}

    static Family define() {
        Family family = new Family();
        family.rows(
                "concat(string text...) -> string",
                "The strings joined; null if any is null.",
                StringFunctions::concat);
        family.alias("concat", "||");
        family.nullAware(
                "concat_ws(string separator, string text...) -> string",
                "The strings that are not null, joined by the separator.",
                null,
                StringFunctions::concatWith);
        family.rows(
                "length(text) -> int",
                "The characters of a string, or the bytes of a binary value.",
                (name, it) -> it.getFirst().type().equals(Type.BINARY)
                        ? Functions.call("octet_length", it)
                        : new Expr.Call(name, List.of(Casts.cast(it.getFirst(), Type.STRING)), Type.INT),
                row -> row.give(characters(row, 0)));
        family.alias("length", "char_length", "character_length");
        family.rows("octet_length(string text) -> int", "The length in bytes.", row -> row.give(row.length(0)));
        family.rows(
                "substr(string text, bigint start, bigint length?) -> string",
                "A part of the text. Positions count from 1, or from the end if negative.",
                StringFunctions::substring);
        family.alias("substr", "substring", "mid");
        family.rows(
                "left(string text, int length) -> string",
                "The first characters.",
                row -> part(row, 0, row.integer(1)));
        family.rows(
                "right(string text, int length) -> string",
                "The last characters.",
                row -> part(row, characters(row, 0) - row.integer(1), Integer.MAX_VALUE));
        family.rows(
                "trim(string text, string characters?) -> string",
                "The text without spaces, or the given characters, at its ends.",
                row -> trim(row, true, true));
        family.alias("trim", "btrim");
        family.rows(
                "ltrim(string text, string characters?) -> string",
                "Like trim, at the start only.",
                row -> trim(row, true, false));
        family.rows(
                "rtrim(string text, string characters?) -> string",
                "Like trim, at the end only.",
                row -> trim(row, false, true));
        family.rows("upper(string text) -> string", "The text in upper case.", row -> changeCase(row, true));
        family.alias("upper", "ucase");
        family.rows("lower(string text) -> string", "The text in lower case.", row -> changeCase(row, false));
        family.alias("lower", "lcase");
        family.rows(
                "initcap(string text) -> string",
                "Each word with a capital first letter, and the rest in lower case.",
                StringFunctions::initcap);
        family.rows("reverse(string text) -> string", "The characters in reverse order.", StringFunctions::reverse);
        family.rows(
                "repeat(string text, int times) -> string", "The text several times over.", StringFunctions::repeat);
        family.rewritten(
                "space(int count) -> string",
                "A run of spaces.",
                (_, it) -> Functions.call("repeat", new Expr.Literal(" ", Type.STRING), it.getFirst()));
        family.rows(
                "lpad(string text, int length, string pad) -> string",
                "The text padded on the left, or cut, to a length.",
                row -> pad(row, true));
        family.rows(
                "rpad(string text, int length, string pad) -> string",
                "The text padded on the right, or cut, to a length.",
                row -> pad(row, false));
        family.rows(
                "ascii(string text) -> int",
                "The first byte, or 0.",
                row -> row.give(row.length(0) == 0 ? 0 : row.data(0)[row.from(0)]));
        family.rows(
                "chr(bigint code) -> string",
                "The character with this code, modulo 256.",
                row -> row.give(row.integer(0) < 0 ? "" : Character.toString((int) (row.integer(0) & 0xFF))));
        family.rows(
                "translate(string text, string from, string to) -> string",
                "Each character of `from` replaced by its partner in `to`, or removed.",
                StringFunctions::translate);
        family.nullAware(
                "elt(int position, string text...) -> string", "The string at a position, from 1.", null, row -> {
                    if (!row.isNull(0) && row.integer(0) >= 1 && row.integer(0) < row.count()) {
                        row.giveArgument((int) row.integer(0));
                    }
                });
        SearchFunctions.define(family);
        return family;
    }

    private static int characters(Row row, int argument) {
        return Utf8.length(row.data(argument), row.from(argument), row.to(argument));
    }

    private static void concat(Row row) {
        for (int argument = 0; argument < row.count(); argument++) {
            row.append(argument);
        }
        row.giveBuilt();
    }

    private static void concatWith(Row row) {
        if (row.isNull(0)) {
            return;
        }
        boolean first = true;
        for (int argument = 1; argument < row.count(); argument++) {
            if (!row.isNull(argument)) {
                if (!first) {
                    row.append(0);
                }
                row.append(argument);
                first = false;
            }
        }
        row.giveBuilt();
    }

    private static void substring(Row row) {
        long start = row.integer(1);
        long skipped = start < 0 ? characters(row, 0) + start : Math.max(0, start - 1);
        part(row, skipped, skipped < 0 ? 0 : row.integerOr(2, Long.MAX_VALUE));
    }

    private static void part(Row row, long skipped, long length) {
        int from = Utf8.skip(row.data(0), row.from(0), row.to(0), skipped);
        row.give(row.data(0), from, Utf8.skip(row.data(0), from, row.to(0), length));
    }

    private static void trim(Row row, boolean start, boolean end) {
        byte[] data = row.data(0);
        int from = row.from(0);
        int to = row.to(0);
        while (start && from < to) {
            int next = row.count() == 1 ? from + 1 : Utf8.skip(data, from, to, 1);
            if (!trims(row, from, next)) {
                break;
            }
            from = next;
        }
        while (end && from < to) {
            int last = row.count() == 1 ? to - 1 : previous(data, from, to);
            if (!trims(row, last, to)) {
                break;
            }
            to = last;
        }
        row.give(data, from, to);
    }

    private static boolean trims(Row row, int from, int to) {
        return row.count() == 1
                ? row.data(0)[from] == ' '
                : SearchFunctions.indexOf(row.data(1), row.from(1), row.to(1), row.data(0), from, to) >= 0;
    }

    /** Returns the start of the last character. */
    private static int previous(byte[] data, int from, int to) {
        int at = to - 1;
        while (at > from && Utf8.continues(data[at])) {
            at--;
        }
        return at;
    }

    private static void changeCase(Row row, boolean upper) {
        if (!Utf8.isAscii(row.data(0), row.from(0), row.to(0))) {
            row.give(
                    upper
                            ? row.string(0).toUpperCase(Locale.ROOT)
                            : row.string(0).toLowerCase(Locale.ROOT));
            return;
        }
        row.append(0);
        byte[] text = row.built();
        int first = upper ? 'a' : 'A';
        for (int at = row.length(0) - 1; at >= 0; at--) {
            text[at] = (byte) (text[at] >= first && text[at] < first + 26 ? text[at] ^ 0x20 : text[at]);
        }
        row.giveBuilt();
    }

    private static void initcap(Row row) {
        char[] text = row.string(0).toLowerCase(Locale.ROOT).toCharArray();
        for (int at = 0; at < text.length; at++) {
            if (at == 0 || Character.isWhitespace(text[at - 1])) {
                text[at] = Character.toTitleCase(text[at]);
            }
        }
        row.give(new String(text));
    }

    private static void reverse(Row row) {
        int to = row.to(0);
        while (to > row.from(0)) {
            int last = previous(row.data(0), row.from(0), to);
            row.append(row.data(0), last, to);
            to = last;
        }
        row.giveBuilt();
    }

    private static void repeat(Row row) {
        row.checkLength(row.length(0) * row.integer(1));
        for (long left = row.length(0) == 0 ? 0 : row.integer(1); left > 0; left--) {
            row.append(0);
        }
        row.giveBuilt();
    }

    private static void pad(Row row, boolean left) {
        long missing = row.integer(1) - characters(row, 0);
        int padLength = characters(row, 2);
        if (row.integer(1) < 0 || padLength == 0) {
            return;
        }
        if (missing <= 0) {
            part(row, 0, row.integer(1));
            return;
        }
        row.checkLength(missing);
        if (!left) {
            row.append(0);
        }
        for (; missing > 0; missing -= padLength) {
            row.append(row.data(2), row.from(2), Utf8.skip(row.data(2), row.from(2), row.to(2), missing));
        }
        if (left) {
            row.append(0);
        }
        row.giveBuilt();
    }

    private static void translate(Row row) {
        byte[] data = row.data(0);
        int at = row.from(0);
        while (at < row.to(0)) {
            int next = Utf8.skip(data, at, row.to(0), 1);
            int found = SearchFunctions.indexOf(row.data(1), row.from(1), row.to(1), data, at, next);
            if (found < 0) {
                row.append(data, at, next);
            } else {
                int partner =
                        Utf8.skip(row.data(2), row.from(2), row.to(2), Utf8.length(row.data(1), row.from(1), found));
                row.append(row.data(2), partner, Utf8.skip(row.data(2), partner, row.to(2), 1));
            }
            at = next;
        }
        row.giveBuilt();
    }
}
