package io.unskew.catalog;

import io.unskew.data.UnskewException;
import io.unskew.sql.StorageClause;
import io.unskew.table.FormatKind;
import io.unskew.table.Storage;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Translates between Hive's SerDes with their properties, and {@link Storage}. */
final class SerDes {
    static final String FIELD_DELIMITER = "field.delim";
    private static final String SERIALIZATION_FORMAT = "serialization.format";
    private static final String ESCAPE_DELIMITER = "escape.delim";
    private static final String RCFILE_SERDE = "serde";

    /** Table properties with this prefix hold the options for which Hive has no name. */
    private static final String OWN_OPTION = "unskew.option.";

    private static final Map<String, String> LINE_PROPERTIES =
            Map.of(Storage.HEADER, "skip.header.line.count", Storage.FOOTER, "skip.footer.line.count");
    private static final Map<String, String> TEXT_PROPERTIES = Map.of(
            Storage.NULL,
            "serialization.null.format",
            Storage.CHARSET,
            "serialization.encoding",
            "last-column-takes-rest",
            "serialization.last.column.takes.rest",
            "collection.delim",
            "collection.delim",
            "mapkey.delim",
            "mapkey.delim");
    private static final Map<String, String> CSV_PROPERTIES = Map.of(
            Storage.DELIMITER, "separatorChar",
            Storage.QUOTE, "quoteChar",
            Storage.ESCAPE, "escapeChar",
            Storage.CHARSET, "serialization.encoding");
    private static final Map<FormatKind, String> COMPRESSION_PROPERTIES = Map.of(
            FormatKind.PARQUET, "parquet.compression",
            FormatKind.ORC, "orc.compress",
            FormatKind.AVRO, "avro.output.codec");

    private SerDes() {}

    /** How a table is declared to Hive. */
    record Declared(StorageClause clause, Map<String, String> tableProperties) {}

    /**
     * Refuses, by name, whatever Unskew would misread.
     *
     * @param subject starts the message, as in "table log"
     */
    static Storage storage(String subject, StorageClause clause, Map<String, String> tableProperties) {
        Map<String, String> properties = new HashMap<>(clause.serdeProperties());
        properties.putAll(tableProperties);
        refuseTableFormats(subject, clause, properties);
        HiveFormat format = HiveFormat.of(clause).orElseThrow(() -> unknown(subject, clause));
        String serde = Objects.requireNonNullElse(clause.serde(), format.serde);
        Map<String, String> options = new HashMap<>();
        FormatKind kind = format.kind;
        if (format == HiveFormat.TEXTFILE && HiveFormat.sameClass(serde, HiveFormat.CSV_SERDE)) {
            kind = FormatKind.CSV;
            options.putAll(Map.of(Storage.DELIMITER, ",", Storage.HEADER, "0"));
            take(CSV_PROPERTIES, properties, options);
            options.remove(Storage.ESCAPE, options.getOrDefault(Storage.QUOTE, "\""));
        } else if (format == HiveFormat.TEXTFILE && HiveFormat.sameClass(serde, HiveFormat.MULTI_DELIMIT_SERDE)) {
            delimited(subject, properties, options);
            options.put(Storage.DELIMITER, properties.getOrDefault(FIELD_DELIMITER, "\001"));
        } else if (format == HiveFormat.RCFILE && HiveFormat.sameClass(serde, HiveFormat.TEXT_COLUMNAR_SERDE)) {
            delimited(subject, properties, options);
            options.put(RCFILE_SERDE, "text");
        } else if (!HiveFormat.sameClass(serde, format.serde)) {
            throw unknown(subject, clause);
        } else if (format == HiveFormat.RCFILE) {
            options.put(RCFILE_SERDE, "binary");
        } else if (isDelimited(kind)) {
            delimited(subject, properties, options);
        }
        if (format == HiveFormat.TEXTFILE) {
            take(LINE_PROPERTIES, properties, options);
            LINE_PROPERTIES.forEach((option, name) -> options.computeIfPresent(option, (_, lines) -> {
                if (!lines.strip().matches("\\d{1,9}")) {
                    throw new UnskewException("%s: %s is '%s', not a count of lines".formatted(subject, name, lines));
                }
                return lines.strip();
            }));
        }
        String codec = properties.get(COMPRESSION_PROPERTIES.getOrDefault(kind, ""));
        if (codec != null) {
            options.put(Storage.COMPRESSION, ownCodec(codec.toLowerCase(Locale.ROOT)));
        }
        properties.forEach((name, value) -> {
            if (name.startsWith(OWN_OPTION)) {
                options.put(name.substring(OWN_OPTION.length()), value);
            }
        });
        return new Storage(kind, options);
    }

    /** The inverse of {@link #storage}. */
    static Declared declare(Storage storage) {
        Map<String, String> options = new TreeMap<>(storage.options());
        Map<String, String> serdeProperties = new TreeMap<>();
        Map<String, String> tableProperties = new TreeMap<>();
        HiveFormat format = HiveFormat.of(storage.format());
        String serde = format.serde;
        boolean textColumnar = "text".equals(options.remove(RCFILE_SERDE));
        if (storage.format() == FormatKind.CSV) {
            serde = HiveFormat.CSV_SERDE;
            options.putIfAbsent(Storage.HEADER, "1");
            options.putIfAbsent(Storage.DELIMITER, ",");
            give(CSV_PROPERTIES, options, serdeProperties);
        } else if (isDelimited(storage.format()) || textColumnar) {
            String delimiter = Objects.requireNonNullElse(options.remove(Storage.DELIMITER), "\001");
            boolean oneByte = delimiter.length() == 1 && delimiter.charAt(0) < 0x80;
            serde = textColumnar ? HiveFormat.TEXT_COLUMNAR_SERDE : oneByte ? serde : HiveFormat.MULTI_DELIMIT_SERDE;
            serdeProperties.put(FIELD_DELIMITER, oneByte ? hiveByte(delimiter) : delimiter);
            String escape = options.remove(Storage.ESCAPE);
            if (escape != null && !escape.isEmpty()) {
                serdeProperties.put(ESCAPE_DELIMITER, hiveByte(escape));
                serdeProperties.put("serialization.escape.crlf", "true");
            }
            give(TEXT_PROPERTIES, options, serdeProperties);
        }
        if (format == HiveFormat.TEXTFILE) {
            give(LINE_PROPERTIES, options, tableProperties);
            tableProperties.values().removeIf("0"::equals);
        }
        String compression = COMPRESSION_PROPERTIES.get(storage.format());
        String codec = compression == null ? null : options.remove(Storage.COMPRESSION);
        if (codec != null) {
            tableProperties.put(compression, hiveCodec(storage.format(), codec));
        }
        options.forEach((option, value) -> tableProperties.put(OWN_OPTION + option, value));
        return new Declared(
                new StorageClause(serde, serdeProperties, format.name(), null, null, null), tableProperties);
    }

    private static boolean isDelimited(FormatKind kind) {
        return kind == FormatKind.TEXT || kind == FormatKind.SEQUENCE;
    }

    private static void delimited(String subject, Map<String, String> properties, Map<String, String> options) {
        String declared = properties.getOrDefault(FIELD_DELIMITER, properties.getOrDefault(SERIALIZATION_FORMAT, ""));
        options.put(Storage.DELIMITER, character(declared, "\001"));
        String escape = properties.get(ESCAPE_DELIMITER);
        if (escape != null) {
            options.put(Storage.ESCAPE, character(escape, "\\"));
        }
        if (!character(properties.getOrDefault("line.delim", ""), "\n").equals("\n")) {
            throw new UnskewException(subject + ": LINES TERMINATED BY takes only '\\n', as in Hive");
        }
        take(TEXT_PROPERTIES, properties, options);
    }

    /** Hive reads a delimiter as the number of a byte where it can, and otherwise takes its first character. */
    private static String character(String declared, String fallback) {
        try {
            return String.valueOf((char) (Byte.parseByte(declared) & 0xff));
        } catch (NumberFormatException e) {
            return declared.isEmpty() ? fallback : Character.toString(declared.codePointAt(0));
        }
    }

    private static String hiveByte(String character) {
        return Character.isDigit(character.charAt(0)) ? Integer.toString(character.charAt(0)) : character;
    }

    private static String ownCodec(String hive) {
        return switch (hive) {
            case "uncompressed", "null" -> "none";
            case "zlib" -> "gzip";
            case "zstandard" -> "zstd";
            case "lz4_raw" -> "lz4";
            default -> hive;
        };
    }

    private static String hiveCodec(FormatKind format, String codec) {
        String name = switch (format + " " + codec) {
            case "PARQUET none" -> "uncompressed";
            case "PARQUET lz4" -> "lz4_raw";
            case "ORC gzip", "ORC deflate" -> "zlib";
            case "AVRO none" -> "null";
            case "AVRO gzip" -> "deflate";
            case "AVRO zstd" -> "zstandard";
            default -> codec;
        };
        return format == FormatKind.AVRO ? name : name.toUpperCase(Locale.ROOT);
    }

    private static void take(Map<String, String> names, Map<String, String> properties, Map<String, String> options) {
        names.forEach((option, property) -> {
            String value = properties.get(property);
            if (value != null) {
                options.put(option, value);
            }
        });
    }

    private static void give(Map<String, String> names, Map<String, String> options, Map<String, String> properties) {
        names.forEach((option, property) -> {
            String value = options.remove(option);
            if (value != null) {
                properties.put(property, value);
            }
        });
    }

    private static void refuseTableFormats(String subject, StorageClause clause, Map<String, String> properties) {
        Map<String, String> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        byName.putAll(properties);
        String handler = clause.storedBy() != null ? clause.storedBy() : byName.get("storage_handler");
        String marks = Stream.of(
                        handler,
                        clause.serde(),
                        clause.inputFormat(),
                        clause.storedAs(),
                        byName.get("table_type"),
                        byName.get("spark.sql.sources.provider"))
                .filter(Objects::nonNull)
                .collect(Collectors.joining(" "))
                .toLowerCase(Locale.ROOT)
                .replace("hoodie", "hudi");
        for (String format : List.of("Iceberg", "Delta", "Hudi")) {
            if (marks.contains(format.toLowerCase(Locale.ROOT))) {
                throw needsOwnReader(subject, "a table of " + (format.equals("Delta") ? "Delta Lake" : format));
            }
        }
        if (Boolean.parseBoolean(byName.get("transactional"))) {
            throw needsOwnReader(subject, "transactional (ACID)");
        }
        if (handler != null) {
            throw needsOwnReader(subject, "kept by the storage handler " + handler);
        }
    }

    private static UnskewException needsOwnReader(String subject, String what) {
        return new UnskewException(subject + " is " + what
                + ", so its files alone do not say which rows it has. Copy it to a plain table with its own engine.");
    }

    private static UnskewException unknown(String subject, StorageClause clause) {
        String declared = Stream.of(clause.serde(), clause.inputFormat(), clause.storedAs())
                .filter(Objects::nonNull)
                .collect(Collectors.joining(" with "));
        return new UnskewException(subject + " is stored as " + declared
                + ", which is not a SerDe or format that Unskew knows. It reads delimited text, CSV, Avro, Parquet, ORC,"
                + " SequenceFile and RCFile.");
    }
}
