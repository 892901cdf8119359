package io.unskew.catalog;

import io.trino.hive.thrift.metastore.AddPartitionsRequest;
import io.trino.hive.thrift.metastore.ClientCapabilities;
import io.trino.hive.thrift.metastore.ClientCapability;
import io.trino.hive.thrift.metastore.Database;
import io.trino.hive.thrift.metastore.GetTableRequest;
import io.trino.hive.thrift.metastore.NoSuchObjectException;
import io.trino.hive.thrift.metastore.Partition;
import io.trino.hive.thrift.metastore.StorageDescriptor;
import io.trino.hive.thrift.metastore.ThriftHiveMetastore;
import io.unskew.data.Schema;
import io.unskew.sql.CreateTable;
import io.unskew.sql.TableName;
import io.unskew.table.PartitionNames;
import io.unskew.table.Storage;
import io.unskew.table.Table;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Gatherers;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** The Hive Metastore. A table has exactly the partitions that are registered, each in its own place and format. */
@SuppressWarnings("NullAway") // Thrift marks every field nullable, also those that the Metastore always sets.
final class Metastore implements TableStore {
    /** Hive's own {@code metastore.batch.retrieve.max}. */
    private static final int BATCH = 300;

    private final Configuration conf;
    private final MetastoreClient client;

    private Metastore(Configuration conf, MetastoreClient client) {
        this.conf = conf;
        this.client = client;
    }

    static TableStore at(Configuration conf, HiveSite settings, List<URI> servers) {
        return new Metastore(conf, new MetastoreClient(conf, settings, servers));
    }

    @Override
    public List<String> databases() throws IOException {
        return client.call("list databases", ThriftHiveMetastore.Iface::getAllDatabases);
    }

    @Override
    public void createDatabase(String name) throws IOException {
        Database database = new Database().setName(name).setOwnerName(user());
        client.change("create database " + name, metastore -> metastore.createDatabase(database));
    }

    @Override
    public void dropDatabase(String name) throws IOException {
        client.change("drop database " + name, metastore -> {
            // The Metastore would delete the folder with whatever external tables have left in it.
            Path folder = new Path(metastore.getDatabase(name).getLocationUri());
            metastore.dropDatabase(name, false, false);
            Folders.deleteIfEmpty(conf, folder);
        });
    }

    @Override
    public List<String> tables(String database) throws IOException {
        return client.call(
                "list the tables of " + database,
                metastore ->
                        metastore.getAllDatabases().contains(database) ? metastore.getAllTables(database) : List.of());
    }

    @Override
    public Optional<CreateTable> find(TableName name) throws IOException {
        return client.call("read table " + name, metastore -> {
            try {
                return Optional.of(Descriptors.definition(fetch(metastore, name)));
            } catch (NoSuchObjectException e) {
                return Optional.empty();
            }
        });
    }

    @Override
    public Optional<Path> defaultLocation(TableName name) throws IOException {
        String folder = client.call(
                "read database " + name.database(),
                metastore -> metastore.getDatabase(name.database()).getLocationUri());
        return Optional.of(Locations.below(Locations.resolve(conf, folder), name.table()));
    }

    @Override
    public void create(CreateTable table) throws IOException {
        client.change(
                "create table " + table.name(), metastore -> metastore.createTable(Descriptors.table(table, user())));
    }

    @Override
    public void alter(CreateTable table, CreateTable changed) throws IOException {
        client.change("alter table " + table.name(), metastore -> {
            var stored = fetch(metastore, table.name());
            Descriptors.fields(changed.columns()).stream()
                    .skip(table.columns().size())
                    .forEach(stored.getSd()::addToCols);
            if (!Objects.equals(table.skew(), changed.skew())) {
                Descriptors.setSkew(stored.getSd(), changed.skew());
            }
            stored.setDbName(changed.name().database())
                    .setTableName(changed.name().table());
            metastore.alterTable(table.name().database(), table.name().table(), stored);
        });
    }

    @Override
    public void drop(CreateTable table) throws IOException {
        TableName name = table.name();
        client.change(
                "drop table " + name, metastore -> metastore.dropTable(name.database(), name.table(), manages(table)));
    }

    @Override
    public boolean manages(CreateTable table) {
        return !table.external();
    }

    @Override
    public Table withPartitions(CreateTable definition, Table table) throws IOException {
        if (table.partitionColumns().size() == 0) {
            return table;
        }
        TableName name = definition.name();
        return client.call("read the partitions of " + name, metastore -> {
            List<Table.Partition> partitions = new ArrayList<>();
            Map<Storage, Storage> shared = new HashMap<>();
            Table.Skew skew = table.skew();
            for (List<String> batch : batches(metastore.getPartitionNames(name.database(), name.table(), (short) -1))) {
                for (Partition stored : metastore.getPartitionsByNames(name.database(), name.table(), batch)) {
                    Table.Partition partition = partition(definition, stored);
                    Storage storage = shared.computeIfAbsent(partition.storage(), same -> same);
                    partitions.add(new Table.Partition(partition.values(), partition.location(), storage));
                    // Folders that were written for another list of values must not be pruned by this one.
                    if (skew != null && !skew.equals(Descriptors.skew(stored.getSd()))) {
                        skew = new Table.Skew(skew.columns(), skew.values(), false);
                    }
                }
            }
            return Definitions.table(conf, Redefine.skew(definition, skew), table.location())
                    .withRegistered(partitions);
        });
    }

    @Override
    public void addPartition(CreateTable table, List<@Nullable String> values, Path location) throws IOException {
        client.change(
                "add a partition to " + table.name(),
                metastore -> metastore.addPartition(newPartition(fetch(metastore, table.name()), values, location)));
    }

    @Override
    public void dropPartition(CreateTable table, Table.Partition partition) throws IOException {
        TableName name = table.name();
        client.change(
                "drop a partition of " + name,
                metastore -> metastore.dropPartition(
                        name.database(), name.table(), stored(partition.values()), manages(table)));
    }

    @Override
    public void written(CreateTable table, List<Table.Partition> partitions, boolean replaced) throws IOException {
        TableName name = table.name();
        client.change("register the rows of " + name + ", which are in place,", metastore -> {
            var stored = fetch(metastore, name);
            StaleStatistics.clearTotals(stored.getParameters());
            if (table.partitionColumns().size() == 0) {
                Descriptors.setSkew(stored.getSd(), table.skew());
            }
            metastore.alterTable(name.database(), name.table(), stored);
            StaleStatistics.deleteOfColumns(metastore, stored);
            for (List<Table.Partition> batch : batches(partitions)) {
                register(metastore, stored, table.partitionColumns(), batch, replaced);
            }
        });
    }

    /** The Metastore is the definition, and a copy in the folder would fall behind it. */
    @Override
    public @Nullable String definitionFile(CreateTable table) {
        return null;
    }

    private static void register(
            ThriftHiveMetastore.Iface metastore,
            io.trino.hive.thrift.metastore.Table table,
            Schema columns,
            List<Table.Partition> written,
            boolean replaced)
            throws TException {
        String database = table.getDbName();
        String name = table.getTableName();
        Map<String, Partition> added = new LinkedHashMap<>();
        written.forEach(one ->
                added.put(Partitions.name(columns, one.values()), newPartition(table, one.values(), one.location())));
        List<Partition> existing = metastore.getPartitionsByNames(database, name, List.copyOf(added.keySet()));
        List<String> changed = new ArrayList<>();
        for (Partition partition : existing) {
            String partitionName = Partitions.name(columns, partition.getValues());
            StorageDescriptor fresh =
                    Objects.requireNonNull(added.remove(partitionName)).getSd();
            if (replaced) {
                partition.setSd(fresh);
            } else {
                Descriptors.setSkew(partition.getSd(), Descriptors.skew(partition.getSd()));
            }
            StaleStatistics.clearTotals(partition.getParameters());
            changed.add(partitionName);
        }
        if (!existing.isEmpty()) {
            metastore.alterPartitions(database, name, existing);
            StaleStatistics.deleteOfColumns(metastore, table, changed);
        }
        if (!added.isEmpty()) {
            metastore.addPartitionsReq(
                    new AddPartitionsRequest(database, name, List.copyOf(added.values()), true).setNeedResult(false));
        }
    }

    private Table.Partition partition(CreateTable table, Partition stored) throws IOException {
        String name = Partitions.name(table.partitionColumns(), stored.getValues());
        Map<String, String> properties = new HashMap<>(table.properties());
        properties.putAll(Objects.requireNonNullElse(stored.getParameters(), Map.of()));
        return new Table.Partition(
                Partitions.values(table.partitionColumns(), name),
                Locations.resolve(conf, stored.getSd().getLocation()),
                SerDes.storage(
                        "partition " + name + " of " + table.name(), Descriptors.storage(stored.getSd()), properties));
    }

    private static Partition newPartition(
            io.trino.hive.thrift.metastore.Table table, List<@Nullable String> values, Path location) {
        StorageDescriptor layout = table.getSd().deepCopy().setLocation(location.toString());
        Descriptors.setSkew(layout, Descriptors.skew(layout));
        return new Partition(stored(values), table.getDbName(), table.getTableName(), 0, 0, layout, new HashMap<>());
    }

    private static List<String> stored(List<@Nullable String> values) {
        List<String> stored = new ArrayList<>();
        for (String value : values) {
            stored.add(value == null ? PartitionNames.DEFAULT_PARTITION : value);
        }
        return stored;
    }

    /** Claims to know insert-only tables, so that they arrive and are refused by name. */
    private static io.trino.hive.thrift.metastore.Table fetch(ThriftHiveMetastore.Iface metastore, TableName name)
            throws TException {
        return metastore
                .getTableReq(new GetTableRequest(name.database(), name.table())
                        .setCapabilities(new ClientCapabilities(List.of(ClientCapability.INSERT_ONLY_TABLES))))
                .getTable();
    }

    private static <T> List<List<T>> batches(List<T> items) {
        return items.stream().gather(Gatherers.<T>windowFixed(BATCH)).toList();
    }

    private static String user() throws IOException {
        return UserGroupInformation.getCurrentUser().getShortUserName();
    }
}
