package io.unskew.table;

import io.unskew.data.UsageException;
import io.unskew.table.avro.AvroFormat;
import io.unskew.table.csv.CsvFormat;
import io.unskew.table.text.Dialect;
import io.unskew.table.text.RowDecoder;
import io.unskew.table.text.Transcoder;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Checks the options of {@code --read} and {@code --write}, and applies them. */
public final class StorageOptions {
    public static final String FORMAT = "format";
    /** Which SerDe wrote an RCFile: {@code text} or {@code binary}. */
    public static final String SERDE = "serde";

    private static final int MAX_FRAME_LINES = 10_000;
    private static final List<String> KEYS = List.of(
            FORMAT,
            Storage.DELIMITER,
            Storage.HEADER,
            Storage.FOOTER,
            Storage.CHARSET,
            Storage.NULL,
            Storage.ESCAPE,
            Storage.QUOTE,
            Storage.COMPRESSION,
            Storage.TIME_ZONE,
            CsvFormat.MULTILINE,
            Dialect.TAKES_REST,
            SERDE,
            AvroFormat.TIMESTAMPS,
            OneFile.FORMULAS,
            OneFile.BYTE_ORDER_MARK);

    private StorageOptions() {}

    public static Storage apply(Storage storage, Map<String, String> options) {
        String format = options.getOrDefault(FORMAT, "").toLowerCase(Locale.ROOT);
        Map<String, String> applied = new HashMap<>(storage.options());
        if (format.equals("tsv")) {
            applied.put(Storage.DELIMITER, "\t");
        }
        options.forEach((key, value) -> applied.put(key, checked(key, value)));
        applied.remove(FORMAT);
        Storage result = new Storage(format.isEmpty() ? storage.format() : format(format), applied);
        Transcoder.charset(result);
        String delimiter = applied.getOrDefault(Storage.DELIMITER, "");
        for (String key : List.of(Storage.ESCAPE, Storage.QUOTE)) {
            String mark = applied.getOrDefault(
                    key, key.equals(Storage.QUOTE) && result.format() == FormatKind.CSV ? "\"" : "");
            if (!mark.isEmpty() && delimiter.contains(mark)) {
                throw new UsageException(
                        "the delimiter and the %s are both %s: they must differ".formatted(key, RowDecoder.show(mark)));
            }
        }
        return result;
    }

    private static FormatKind format(String name) {
        return switch (name) {
            case "text", "textfile" -> FormatKind.TEXT;
            case "csv", "tsv" -> FormatKind.CSV;
            case "avro" -> FormatKind.AVRO;
            case "parquet" -> FormatKind.PARQUET;
            case "orc" -> FormatKind.ORC;
            case "sequence", "sequencefile" -> FormatKind.SEQUENCE;
            case "rcfile" -> FormatKind.RCFILE;
            default -> throw wrong(FORMAT, name, "text, csv, avro, parquet, orc, sequence or rcfile");
        };
    }

    private static String checked(String key, String value) {
        boolean lineBreak = value.contains("\n") || value.contains("\r");
        return switch (key) {
            case Storage.HEADER, Storage.FOOTER -> lineCount(key, value);
            case Storage.DELIMITER ->
                require(!value.isEmpty() && !lineBreak, key, value, "one or more characters, and no line break");
            case Storage.NULL -> require(!lineBreak, key, value, "a text with no line break");
            case Storage.ESCAPE, Storage.QUOTE ->
                require(
                        value.length() <= 1 && !lineBreak && value.chars().allMatch(next -> next < 0x80),
                        key,
                        value,
                        "one ASCII character, or nothing");
            case CsvFormat.MULTILINE, Dialect.TAKES_REST, OneFile.BYTE_ORDER_MARK -> oneOf(key, value, "true", "false");
            case SERDE -> oneOf(key, value, "text", "binary");
            case OneFile.FORMULAS -> oneOf(key, value, "guard", "keep");
            default -> {
                if (!KEYS.contains(key)) {
                    throw new UsageException("%s is not an option of a file. Use one of: %s"
                            .formatted(RowDecoder.show(key), String.join(", ", KEYS)));
                }
                yield value;
            }
        };
    }

    private static String lineCount(String key, String value) {
        return switch (value.toLowerCase(Locale.ROOT)) {
            case "true" -> "1";
            case "false" -> "0";
            default ->
                require(
                        value.matches("\\d{1,5}") && Integer.parseInt(value) <= MAX_FRAME_LINES,
                        key,
                        value,
                        "true, false, or a count of lines up to " + MAX_FRAME_LINES);
        };
    }

    private static String oneOf(String key, String value, String first, String second) {
        return require(value.equals(first) || value.equals(second), key, value, first + " or " + second);
    }

    private static String require(boolean valid, String key, String value, String rule) {
        if (!valid) {
            throw wrong(key, value, rule);
        }
        return value;
    }

    private static UsageException wrong(String key, String value, String rule) {
        return new UsageException("%s cannot be %s: use %s".formatted(key, RowDecoder.show(value), rule));
    }
}
