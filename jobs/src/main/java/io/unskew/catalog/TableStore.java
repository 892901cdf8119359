package io.unskew.catalog;

import io.unskew.sql.CreateTable;
import io.unskew.sql.TableName;
import io.unskew.table.Table;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Somewhere that definitions are kept. Every name has its database. {@link Catalog} has checked each change before it
 * asks for it. A store that drops something deletes its files only if it manages them.
 */
interface TableStore {
    List<String> databases() throws IOException;

    void createDatabase(String name) throws IOException;

    /** The database has no tables. */
    void dropDatabase(String name) throws IOException;

    List<String> tables(String database) throws IOException;

    Optional<CreateTable> find(TableName name) throws IOException;

    /** Where a new table with no LOCATION goes, if the store has a place for it. */
    Optional<Path> defaultLocation(TableName name) throws IOException;

    /** The definition has its location, and the folder exists. */
    void create(CreateTable table) throws IOException;

    /** Changes the name, the data columns or the skew. */
    void alter(CreateTable table, CreateTable changed) throws IOException;

    void drop(CreateTable table) throws IOException;

    /** Whether dropping the table, or a partition of it, deletes its files. */
    boolean manages(CreateTable table);

    /** Returns the table with the partitions that its folders alone would not give. */
    Table withPartitions(CreateTable definition, Table table) throws IOException;

    void addPartition(CreateTable table, List<@Nullable String> values, Path location) throws IOException;

    void dropPartition(CreateTable table, Table.Partition partition) throws IOException;

    /**
     * Records new rows, once they are in place.
     *
     * @param partitions those written, each where it now is; none for a table with no partition columns
     * @param replaced whether their old rows are gone, so that they now have the table's format
     */
    void written(CreateTable table, List<Table.Partition> partitions, boolean replaced) throws IOException;

    /** The {@code _table.sql} that a write leaves at the table's location, or null for none. */
    @Nullable
    String definitionFile(CreateTable table) throws IOException;
}
