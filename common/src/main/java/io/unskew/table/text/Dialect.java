package io.unskew.table.text;

import io.unskew.table.Storage;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * How Hive's text SerDe spells a row.
 *
 * @param escape the escape byte, or {@link #NO_ESCAPE}
 * @param maxFields the last of this many fields takes the rest of the row
 */
public record Dialect(byte[] delimiter, int escape, byte[] nullText, int maxFields) {
    public static final int NO_ESCAPE = Integer.MIN_VALUE;
    public static final String HIVE_DELIMITER = "\1";
    public static final String HIVE_NULL = "\\N";
    /** Hive's {@code serialization.last.column.takes.rest}. */
    public static final String TAKES_REST = "last-column-takes-rest";

    /** The delimiter applies where the storage names none. */
    public static Dialect of(Storage storage, String delimiter, int columns) {
        return new Dialect(
                storage.option(Storage.DELIMITER).orElse(delimiter).getBytes(StandardCharsets.UTF_8),
                storage.option(Storage.ESCAPE)
                        .filter(escape -> !escape.isEmpty())
                        .map(escape -> (int) (byte) escape.charAt(0))
                        .orElse(NO_ESCAPE),
                storage.option(Storage.NULL).orElse(HIVE_NULL).getBytes(StandardCharsets.UTF_8),
                storage.option(TAKES_REST).orElse("").equals("true") && columns > 0 ? columns : Integer.MAX_VALUE);
    }

    Dialect withDelimiter(byte[] bytes) {
        return new Dialect(bytes, escape, nullText, maxFields);
    }

    /** Hive takes a delimiter such as {@code \376} for one byte. That is safe for those that UTF-8 never uses. */
    Dialect withRawDelimiter(Storage storage) {
        String text = storage.option(Storage.DELIMITER).orElse("");
        boolean raw = text.length() == 1
                && text.charAt(0) >= 0xf5
                && text.charAt(0) <= 0xff
                && Transcoder.charset(storage).equals(StandardCharsets.UTF_8);
        return raw ? withDelimiter(new byte[] {(byte) text.charAt(0)}) : this;
    }

    boolean hasDelimiterAt(byte[] data, int at, int limit) {
        return at + delimiter.length <= limit
                && Arrays.equals(data, at, at + delimiter.length, delimiter, 0, delimiter.length);
    }
}
