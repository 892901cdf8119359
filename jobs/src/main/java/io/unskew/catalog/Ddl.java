package io.unskew.catalog;

import io.unskew.data.Schema;
import io.unskew.sql.CreateTable;
import io.unskew.sql.Sql;
import io.unskew.sql.StorageClause;
import io.unskew.table.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Prints a definition so that Hive accepts it, and so that it parses back to the same table. */
final class Ddl {
    private Ddl() {}

    static String print(CreateTable table) {
        List<String> lines = new ArrayList<>();
        String kind = (table.temporary() ? "TEMPORARY " : "") + (table.external() ? "EXTERNAL " : "");
        String columns = table.columns().size() == 0 ? "" : " (\n  " + columns(table.columns(), ",\n  ") + ")";
        lines.add("CREATE " + kind + "TABLE " + Sql.quoteName(table.name().table()) + columns);
        if (table.partitionColumns().size() > 0) {
            lines.add("PARTITIONED BY (" + columns(table.partitionColumns(), ", ") + ")");
        }
        if (table.buckets() > 0) {
            lines.add("CLUSTERED BY " + list(table.bucketColumns(), Sql::quoteName) + " INTO " + table.buckets()
                    + " BUCKETS");
        }
        Table.Skew skew = table.skew();
        if (skew != null) {
            lines.add(skew(skew));
        }
        storage(table.storage(), lines);
        String location = table.location();
        if (location != null) {
            lines.add("LOCATION " + Sql.quoteString(location));
        }
        if (!table.properties().isEmpty()) {
            lines.add("TBLPROPERTIES " + properties(table.properties()));
        }
        return String.join("\n", lines) + ";\n";
    }

    private static String columns(Schema columns, String separator) {
        return columns.fields().stream()
                .map(field -> Sql.quoteName(field.name()) + " " + field.type())
                .collect(Collectors.joining(separator));
    }

    private static String skew(Table.Skew skew) {
        String values = list(
                skew.values(),
                tuple -> tuple.size() == 1 ? Sql.quoteString(tuple.getFirst()) : list(tuple, Sql::quoteString));
        return "SKEWED BY " + list(skew.columns(), Sql::quoteName) + " ON " + values
                + (skew.directories() ? " STORED AS DIRECTORIES" : "");
    }

    private static void storage(StorageClause clause, List<String> lines) {
        String serde = clause.serde();
        if (serde == null && !clause.serdeProperties().isEmpty()) {
            serde = HiveFormat.of(clause).orElse(HiveFormat.TEXTFILE).serde;
        }
        if (serde != null) {
            lines.add("ROW FORMAT SERDE " + Sql.quoteString(serde));
        }
        if (!clause.serdeProperties().isEmpty()) {
            lines.add("WITH SERDEPROPERTIES " + properties(clause.serdeProperties()));
        }
        if (clause.storedBy() != null) {
            lines.add("STORED BY " + Sql.quoteString(clause.storedBy()));
        }
        if (clause.storedAs() != null) {
            lines.add("STORED AS " + clause.storedAs());
        } else if (clause.inputFormat() != null && clause.outputFormat() != null) {
            lines.add("STORED AS INPUTFORMAT " + Sql.quoteString(clause.inputFormat()));
            lines.add("OUTPUTFORMAT " + Sql.quoteString(clause.outputFormat()));
        }
    }

    private static String properties(Map<String, String> properties) {
        return new TreeMap<>(properties)
                .entrySet().stream()
                        .map(entry -> Sql.quoteString(entry.getKey()) + "=" + Sql.quoteString(entry.getValue()))
                        .collect(Collectors.joining(",\n  ", "(\n  ", ")"));
    }

    private static <T> String list(List<T> items, Function<T, String> print) {
        return items.stream().map(print).collect(Collectors.joining(", ", "(", ")"));
    }
}
