package io.unskew.sql;

import io.unskew.data.Schema;
import io.unskew.sql.HiveParser.ClusteredByContext;
import io.unskew.sql.HiveParser.CreateTableContext;
import io.unskew.sql.HiveParser.LocationContext;
import io.unskew.sql.HiveParser.PartitionedByContext;
import io.unskew.sql.HiveParser.SkewedByContext;
import io.unskew.sql.HiveParser.StorageClauseContext;
import io.unskew.sql.HiveParser.StorageContext;
import io.unskew.sql.HiveParser.TableClauseContext;
import io.unskew.sql.HiveParser.TablePropertiesContext;
import io.unskew.table.Table;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A CREATE TABLE statement as written: no path is resolved and no class is known.
 *
 * @param columns empty if none are listed
 * @param buckets the count of a CLUSTERED BY clause, or 0
 * @param properties TBLPROPERTIES; CREATE TRANSACTIONAL TABLE adds {@code transactional}
 */
public record CreateTable(
        TableName name,
        boolean external,
        boolean temporary,
        boolean ifNotExists,
        Schema columns,
        Schema partitionColumns,
        List<String> bucketColumns,
        int buckets,
        Table.@Nullable Skew skew,
        StorageClause storage,
        @Nullable String location,
        Map<String, String> properties) {

    /** Leaves LIKE, AS SELECT and partition columns with no type to the caller. */
    public static CreateTable of(CreateTableContext node) {
        Schema columns = node.columns() == null ? Schema.EMPTY : Syntax.schema(node.columns());
        Schema partitionColumns = Schema.EMPTY;
        List<String> bucketColumns = List.of();
        int buckets = 0;
        Table.Skew skew = null;
        List<StorageContext> storage = new ArrayList<>();
        String location = null;
        Map<String, String> properties = new LinkedHashMap<>();
        for (TableClauseContext clause : node.tableClause()) {
            switch (clause) {
                case PartitionedByContext by
                when by.columns() != null -> partitionColumns = Syntax.schema(by.columns());
                case PartitionedByContext by
                when node.query() == null ->
                    throw SqlException.at(by, "give each partition column a type, as in PARTITIONED BY (ds string).");
                case ClusteredByContext by -> {
                    bucketColumns = Syntax.names(by.names());
                    buckets = (int) Syntax.count(by.NUMBER().getSymbol(), Integer.MAX_VALUE);
                }
                case SkewedByContext by -> skew = Syntax.skew(by.skew());
                case StorageClauseContext stored -> storage.add(stored.storage());
                case LocationContext at -> location = Syntax.string(at.string());
                case TablePropertiesContext list -> properties.putAll(Syntax.properties(list.properties()));
                default -> {}
            }
        }
        for (String name : partitionColumns.names()) {
            if (columns.indexOf(name) >= 0) {
                throw SqlException.at(
                        node,
                        "%s is both a column and a partition column. List it only under PARTITIONED BY."
                                .formatted(name));
            }
        }
        if (!node.TRANSACTIONAL().isEmpty()) {
            properties.put("transactional", "true");
        }
        return new CreateTable(
                TableName.of(node.table),
                !node.EXTERNAL().isEmpty(),
                !node.TEMPORARY().isEmpty(),
                node.ifNotExists() != null,
                columns,
                partitionColumns,
                bucketColumns,
                buckets,
                skew,
                StorageClause.of(storage),
                location,
                properties);
    }

    public CreateTable withName(TableName other) {
        return new CreateTable(
                other,
                external,
                temporary,
                ifNotExists,
                columns,
                partitionColumns,
                bucketColumns,
                buckets,
                skew,
                storage,
                location,
                properties);
    }

    public CreateTable withColumns(Schema data, Schema partitions) {
        return new CreateTable(
                name,
                external,
                temporary,
                ifNotExists,
                data,
                partitions,
                bucketColumns,
                buckets,
                skew,
                storage,
                location,
                properties);
    }
}
