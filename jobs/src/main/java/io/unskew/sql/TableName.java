package io.unskew.sql;

import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A table's name as written, in lower case. */
public record TableName(@Nullable String database, String table) {
    /** Older versions of Hive print both parts inside one pair of backticks. */
    public static TableName of(HiveParser.TableNameContext node) {
        String whole = node.name().stream()
                .map(Syntax::name)
                .collect(Collectors.joining("."))
                .toLowerCase(Locale.ROOT);
        int dot = whole.indexOf('.');
        return new TableName(dot < 0 ? null : whole.substring(0, dot), whole.substring(dot + 1));
    }

    @Override
    public String toString() {
        return database == null ? table : database + "." + table;
    }
}
