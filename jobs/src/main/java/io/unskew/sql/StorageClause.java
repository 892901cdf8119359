package io.unskew.sql;

import io.unskew.sql.HiveParser.DelimitedContext;
import io.unskew.sql.HiveParser.DelimiterContext;
import io.unskew.sql.HiveParser.SerdeContext;
import io.unskew.sql.HiveParser.StorageContext;
import io.unskew.sql.HiveParser.StoredAsContext;
import io.unskew.sql.HiveParser.StoredByContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * ROW FORMAT and STORED AS, as written.
 *
 * @param serde the class of ROW FORMAT SERDE
 * @param serdeProperties those written, and ROW FORMAT DELIMITED under the names that Hive gives it: {@code
 *     field.delim}, {@code escape.delim}, {@code collection.delim}, {@code mapkey.delim}, {@code line.delim} and {@code
 *     serialization.null.format}
 * @param storedAs the word after STORED AS, in upper case
 * @param storedBy the storage handler's class or word
 */
public record StorageClause(
        @Nullable String serde,
        Map<String, String> serdeProperties,
        @Nullable String storedAs,
        @Nullable String inputFormat,
        @Nullable String outputFormat,
        @Nullable String storedBy) {
    public static final StorageClause NONE = new StorageClause(null, Map.of(), null, null, null, null);

    public static StorageClause of(List<StorageContext> clauses) {
        String serde = null;
        Map<String, String> properties = new LinkedHashMap<>();
        String storedAs = null;
        String inputFormat = null;
        String outputFormat = null;
        String storedBy = null;
        for (StorageContext clause : clauses) {
            switch (clause) {
                case SerdeContext node -> {
                    serde = Syntax.string(node.string());
                    properties.putAll(Syntax.properties(node.properties()));
                }
                case DelimitedContext node ->
                    node.delimiter().forEach(part -> properties.put(property(part), Syntax.string(part.string())));
                case StoredAsContext node
                when node.name() != null -> storedAs = Syntax.name(node.name()).toUpperCase(Locale.ROOT);
                case StoredAsContext node -> {
                    inputFormat = Syntax.string(node.string(0));
                    outputFormat = Syntax.string(node.string(1));
                }
                case StoredByContext node ->
                    storedBy = node.name() != null ? Syntax.name(node.name()) : Syntax.string(node.string());
                default -> throw new IllegalStateException(clause.getText());
            }
        }
        return new StorageClause(serde, properties, storedAs, inputFormat, outputFormat, storedBy);
    }

    private static String property(DelimiterContext delimiter) {
        return switch (delimiter.kind.getType()) {
            case HiveParser.FIELDS -> "field.delim";
            case HiveParser.ESCAPED -> "escape.delim";
            case HiveParser.COLLECTION -> "collection.delim";
            case HiveParser.MAP -> "mapkey.delim";
            case HiveParser.LINES -> "line.delim";
            default -> "serialization.null.format";
        };
    }
}
