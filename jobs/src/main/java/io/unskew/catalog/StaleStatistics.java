package io.unskew.catalog;

import io.trino.hive.thrift.metastore.ColumnStatisticsObj;
import io.trino.hive.thrift.metastore.FieldSchema;
import io.trino.hive.thrift.metastore.PartitionsStatsRequest;
import io.trino.hive.thrift.metastore.Table;
import io.trino.hive.thrift.metastore.TableStatsRequest;
import io.trino.hive.thrift.metastore.ThriftHiveMetastore;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.thrift.TException;

/**
 * What the Metastore knew of rows that have changed. Hive answers {@code count(*)} and {@code max} from it without
 * reading a file. Columns are deleted by name, because Hive 4.2 takes a null name for none instead of for all.
 */
@SuppressWarnings("NullAway") // Thrift marks every field nullable, also those that the Metastore always sets.
final class StaleStatistics {
    private static final Set<String> TOTALS = Set.of(
            "COLUMN_STATS_ACCURATE",
            "numRows",
            "rawDataSize",
            "numFiles",
            "totalSize",
            "numFilesErasureCoded",
            "transient_lastDdlTime");

    private StaleStatistics() {}

    static void clearTotals(Map<String, String> parameters) {
        parameters.keySet().removeIf(key -> TOTALS.contains(key) || key.startsWith("spark.sql.statistics."));
    }

    static void deleteOfColumns(ThriftHiveMetastore.Iface metastore, Table table) throws TException {
        TableStatsRequest request = new TableStatsRequest(table.getDbName(), table.getTableName(), columns(table));
        for (ColumnStatisticsObj column :
                metastore.getTableStatisticsReq(request).getTableStats()) {
            metastore.deleteTableColumnStatistics(table.getDbName(), table.getTableName(), column.getColName());
        }
    }

    static void deleteOfColumns(ThriftHiveMetastore.Iface metastore, Table table, List<String> partitions)
            throws TException {
        PartitionsStatsRequest request =
                new PartitionsStatsRequest(table.getDbName(), table.getTableName(), columns(table), partitions);
        for (var partition :
                metastore.getPartitionsStatisticsReq(request).getPartStats().entrySet()) {
            for (ColumnStatisticsObj column : partition.getValue()) {
                metastore.deletePartitionColumnStatistics(
                        table.getDbName(), table.getTableName(), partition.getKey(), column.getColName());
            }
        }
    }

    private static List<String> columns(Table table) {
        return table.getSd().getCols().stream().map(FieldSchema::getName).toList();
    }
}
