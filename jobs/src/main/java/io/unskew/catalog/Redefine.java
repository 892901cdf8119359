package io.unskew.catalog;

import io.unskew.sql.CreateTable;
import io.unskew.sql.StorageClause;
import io.unskew.table.Table;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Copies of a definition with one part changed. */
final class Redefine {
    private Redefine() {}

    static CreateTable location(CreateTable table, @Nullable String location) {
        return copy(table, table.skew(), location, table.properties());
    }

    static CreateTable skew(CreateTable table, Table.@Nullable Skew skew) {
        return copy(table, skew, table.location(), table.properties());
    }

    static CreateTable properties(CreateTable table, Consumer<Map<String, String>> change) {
        Map<String, String> properties = new HashMap<>(table.properties());
        change.accept(properties);
        return copy(table, table.skew(), table.location(), properties);
    }

    /** Returns the header of CREATE TABLE LIKE, with the columns, layout and format of its source. */
    static CreateTable like(CreateTable header, CreateTable source, SerDes.Declared sourceFormat) {
        boolean ownFormat = !header.storage().equals(StorageClause.NONE);
        Map<String, String> properties = new HashMap<>(ownFormat ? Map.of() : sourceFormat.tableProperties());
        properties.putAll(header.properties());
        return new CreateTable(
                header.name(),
                header.external(),
                header.temporary(),
                header.ifNotExists(),
                source.columns(),
                source.partitionColumns(),
                source.bucketColumns(),
                source.buckets(),
                source.skew(),
                ownFormat ? header.storage() : sourceFormat.clause(),
                header.location(),
                properties);
    }

    private static CreateTable copy(
            CreateTable table, Table.@Nullable Skew skew, @Nullable String location, Map<String, String> properties) {
        return new CreateTable(
                table.name(),
                table.external(),
                table.temporary(),
                table.ifNotExists(),
                table.columns(),
                table.partitionColumns(),
                table.bucketColumns(),
                table.buckets(),
                skew,
                table.storage(),
                location,
                properties);
    }
}
