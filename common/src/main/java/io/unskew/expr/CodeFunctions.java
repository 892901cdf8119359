package io.unskew.expr;

import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.expr.Expr.Call;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.zip.CRC32;

/** Hashes, digests, and other ways to write bytes and numbers. */
final class CodeFunctions {
    private static final HexFormat UPPER_HEX = HexFormat.of().withUpperCase();

    private CodeFunctions() {}

    static Family define() {
        Family family = new Family();
        family.nullAware("hash(value...) -> int", "Hive's hash of the values.", null, CodeFunctions::hash);
        family.stateful("md5(string bytes) -> string", "The MD5 digest, in hexadecimal.", null, () -> digest("MD5"));
        family.stateful(
                "sha1(string bytes) -> string", "The SHA-1 digest, in hexadecimal.", null, () -> digest("SHA-1"));
        family.alias("sha1", "sha");
        family.stateful(
                "sha2(string bytes, int bits) -> string",
                "The SHA-2 digest of 224, 256, 384 or 512 bits, in hexadecimal.",
                null,
                () -> {
                    Consumer<Row> usual = digest("SHA-256");
                    Map<Long, Consumer<Row>> sizes = Map.of(
                            0L,
                            usual,
                            224L,
                            digest("SHA-224"),
                            256L,
                            usual,
                            384L,
                            digest("SHA-384"),
                            512L,
                            digest("SHA-512"));
                    return row -> sizes.getOrDefault(row.integer(1), _ -> {}).accept(row);
                });
        family.rows("crc32(string bytes) -> bigint", "The CRC-32 checksum.", row -> {
            CRC32 checksum = new CRC32();
            checksum.update(row.data(0), row.from(0), row.length(0));
            row.give(checksum.getValue());
        });
        family.rows(
                "base64(binary bytes) -> string",
                "The bytes in base64.",
                row -> row.give(Base64.getEncoder().encode(row.bytes(0))));
        family.rows("unbase64(string text) -> binary", "The bytes that base64 spells.", CodeFunctions::unbase64);
        family.rows(
                "hex(value) -> string",
                "An integer or bytes in hexadecimal.",
                (name, it) -> new Call(
                        name,
                        List.of(Casts.cast(
                                it.getFirst(), it.getFirst().type().isNumeric() ? Type.BIGINT : Type.STRING)),
                        Type.STRING),
                row -> row.give(
                        row.type(0).isInteger()
                                ? Long.toHexString(row.integer(0)).toUpperCase(Locale.ROOT)
                                : UPPER_HEX.formatHex(row.data(0), row.from(0), row.to(0))));
        family.rows("unhex(string text) -> binary", "The bytes that hexadecimal spells.", row -> {
            String text = row.string(0);
            if (text.chars().allMatch(HexFormat::isHexDigit)) {
                row.give(UPPER_HEX.parseHex(text.length() % 2 == 0 ? text : "0" + text));
            }
        });
        family.rows(
                "bin(bigint number) -> string",
                "The number in binary.",
                row -> row.give(Long.toBinaryString(row.integer(0))));
        family.rows(
                "conv(string number, int from, int to) -> string",
                "A 64-bit number in another base; signed if `to` is negative.",
                CodeFunctions::convertBase);
        charset(
                family,
                "encode(string text, string charset) -> binary",
                "The text's bytes in a charset.",
                (row, charset) -> row.give(row.string(0).getBytes(charset)));
        charset(
                family,
                "decode(binary bytes, string charset) -> string",
                "The text that bytes spell in a charset.",
                (row, charset) -> row.give(
                        charset.equals(StandardCharsets.UTF_8) ? row.string(0) : new String(row.bytes(0), charset)));
        FormatFunctions.define(family);
        return family;
    }

    private static void hash(Row row) {
        int hash = 0;
        for (int argument = 0; argument < row.count(); argument++) {
            hash = 31 * hash + (row.isNull(argument) ? 0 : hash(row, argument));
        }
        row.give(hash);
    }

    private static int hash(Row row, int argument) {
        return switch (row.type(argument).kind()) {
            case VOID, BOOLEAN, TINYINT, SMALLINT, INT, DATE -> (int) row.integer(argument);
            case BIGINT -> Long.hashCode(row.integer(argument));
            case FLOAT -> Float.hashCode((float) row.real(argument));
            case DOUBLE -> Double.hashCode(row.real(argument));
            case TIMESTAMP -> Long.hashCode((row.seconds(argument) << 30) | row.nanos(argument));
            case DECIMAL -> {
                BigDecimal shortest = row.decimal(argument).stripTrailingZeros();
                yield shortest.setScale(Math.max(0, shortest.scale()), RoundingMode.UNNECESSARY)
                        .hashCode();
            }
            case STRING, VARCHAR, CHAR, BINARY, NESTED -> {
                int hash = row.type(argument).kind() == Type.Kind.STRING ? 0 : 1;
                byte[] data = row.data(argument);
                for (int at = row.from(argument), to = row.to(argument); at < to; at++) {
                    hash = 31 * hash + data[at];
                }
                yield hash;
            }
        };
    }

    private static Consumer<Row> digest(String algorithm) {
        try {
            MessageDigest digest = MessageDigest.getInstance(algorithm);
            return row -> {
                digest.update(row.data(0), row.from(0), row.length(0));
                row.give(HexFormat.of().formatHex(digest.digest()));
            };
        } catch (NoSuchAlgorithmException e) {
            throw new UnskewException("this JDK's security providers do not offer " + algorithm, e);
        }
    }

    private static void unbase64(Row row) {
        try {
            row.give(Base64.getMimeDecoder()
                    .decode(row.string(0).replace('-', '+').replace('_', '/')));
        } catch (IllegalArgumentException misfit) {
            // The result is null.
        }
    }

    /** As in Hive, reading stops at the first character that is no digit, and a number past 64 bits is all ones. */
    private static void convertBase(Row row) {
        int from = (int) row.integer(1);
        long to = Math.abs(row.integer(2));
        if (Math.min(from, to) < Character.MIN_RADIX
                || Math.max(from, to) > Character.MAX_RADIX
                || row.length(0) == 0) {
            return;
        }
        byte[] data = row.data(0);
        boolean negative = data[row.from(0)] == '-';
        long value = 0;
        for (int at = row.from(0) + (negative ? 1 : 0); at < row.to(0) && Character.digit(data[at], from) >= 0; at++) {
            long next = value * from + Character.digit(data[at], from);
            value = Math.unsignedMultiplyHigh(value, from) != 0 || Long.compareUnsigned(next, value * from) < 0
                    ? -1
                    : next;
        }
        value = negative && value >= 0 ? -value : value;
        row.give((row.integer(2) < 0 ? Long.toString(value, (int) to) : Long.toUnsignedString(value, (int) to))
                .toUpperCase(Locale.ROOT));
    }

    private static void charset(Family family, String signature, String summary, BiConsumer<Row, Charset> body) {
        family.stateful(signature, summary, null, () -> {
            Remembered<Charset> charset = new Remembered<>(name -> {
                try {
                    return Charset.forName(name);
                } catch (IllegalArgumentException e) {
                    throw new UnskewException(
                            SqlText.quote(name) + " is no charset: use a name such as 'UTF-8' or 'ISO-8859-1'", e);
                }
            });
            return row -> body.accept(row, charset.of(row, 1));
        });
    }
}
