package io.unskew.catalog;

import io.unskew.data.Schema;
import io.unskew.table.Storage;
import io.unskew.table.Table;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.hadoop.fs.Path;

/** Copies of a table with one part changed. */
public final class Tables {
    private Tables() {}

    /** Changes the storage of the table, and that of each registered partition. */
    public static Table withStorage(Table table, UnaryOperator<Storage> change) {
        List<Table.Partition> registered = table.registered();
        return new Table(
                table.name(),
                table.location(),
                table.columns(),
                table.partitionColumns(),
                change.apply(table.storage()),
                table.inferred(),
                table.skew(),
                table.buckets(),
                registered == null
                        ? null
                        : registered.stream()
                                .map(one ->
                                        new Table.Partition(one.values(), one.location(), change.apply(one.storage())))
                                .toList());
    }

    /** The skew is kept only while its columns are what and where they were, because readers prune by it. */
    public static Table withColumns(Table table, Schema columns, Schema partitionColumns) {
        Table.Skew skew = table.skew();
        boolean skewHolds = skew != null
                && skew.columns().stream().allMatch(name -> {
                    int index = columns.indexOf(name);
                    return index >= 0
                            && index == table.columns().indexOf(name)
                            && columns.type(index).equals(table.columns().type(index));
                });
        return new Table(
                table.name(),
                table.location(),
                columns,
                partitionColumns,
                table.storage(),
                false,
                skewHolds ? skew : null,
                table.buckets(),
                table.registered());
    }

    static Table at(Table table, String name, Path location) {
        return new Table(
                name,
                location,
                table.columns(),
                table.partitionColumns(),
                table.storage(),
                table.inferred(),
                table.skew(),
                table.buckets(),
                table.registered());
    }
}
