package io.unskew.table;

import io.unskew.data.Field;
import io.unskew.data.UnskewException;
import io.unskew.data.ValueText;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The names of partition and list-bucketing folders, escaped as Hive's {@code FileUtils} does. */
public final class PartitionNames {
    /** Stands for a null or empty partition value. */
    public static final String DEFAULT_PARTITION = "__HIVE_DEFAULT_PARTITION__";
    /** Holds the rows of a skewed table that have none of its listed values. */
    public static final String DEFAULT_BUCKET = "HIVE_DEFAULT_LIST_BUCKETING_DIR_NAME";

    private static final String ESCAPED = "\"#%'*/:=?\\\177{[]^";

    private PartitionNames() {}

    public static String escape(@Nullable String value) {
        if (value == null || value.isEmpty()) {
            return DEFAULT_PARTITION;
        }
        StringBuilder name = new StringBuilder();
        for (int at = 0; at < value.length(); at++) {
            char next = value.charAt(at);
            if (next < ' ' || ESCAPED.indexOf(next) >= 0) {
                name.append('%').append(HexFormat.of().withUpperCase().toHexDigits((byte) next));
            } else {
                name.append(next);
            }
        }
        return name.toString();
    }

    /** Returns null for the default partition. */
    public static @Nullable String unescape(String name) {
        if (name.equals(DEFAULT_PARTITION)) {
            return null;
        }
        StringBuilder value = new StringBuilder();
        int at = 0;
        while (at < name.length()) {
            if (name.charAt(at) == '%'
                    && at + 2 < name.length()
                    && HexFormat.isHexDigit(name.charAt(at + 1))
                    && HexFormat.isHexDigit(name.charAt(at + 2))) {
                value.append((char) HexFormat.fromHexDigits(name, at + 1, at + 3));
                at += 3;
            } else {
                value.append(name.charAt(at++));
            }
        }
        return value.toString();
    }

    /** Returns a path such as {@code ds=1/hr=2}. There may be fewer values than columns. */
    public static String folder(List<String> columns, List<? extends @Nullable String> values) {
        List<String> names = new ArrayList<>();
        for (int index = 0; index < values.size(); index++) {
            String key = escape(columns.get(index).toLowerCase(Locale.ROOT));
            // A folder such as _c1=x would be hidden, and its rows lost.
            String start = key.startsWith("_") ? "%5F" : key.startsWith(".") ? "%2E" : key.substring(0, 1);
            names.add(start + key.substring(1) + "=" + escape(values.get(index)));
        }
        return String.join("/", names);
    }

    /** Returns the key of a {@code key=value} folder, or null for any other name. */
    public static @Nullable String key(String folder) {
        int equals = folder.indexOf('=');
        return equals > 0 ? unescape(folder.substring(0, equals)) : null;
    }

    /** Returns the value of a {@code key=value} folder; null for the default partition. */
    public static @Nullable String value(String folder) {
        return unescape(folder.substring(folder.indexOf('=') + 1));
    }

    /** Returns a partition value, boxed as in {@link Values}. */
    public static @Nullable Object typed(Table table, int partitionColumn, @Nullable String text) {
        if (text == null || text.isEmpty()) {
            return null;
        }
        Field column = table.partitionColumns().field(partitionColumn);
        Object value = ValueText.parse(column.type(), text);
        if (value == null) {
            throw new UnskewException(
                    "%s: the partition %s=%s is not a %s. Rename its folder, or declare the column as a string"
                            .formatted(
                                    FileSystems.display(table.location()), column.name(), escape(text), column.type()));
        }
        return value;
    }
}
