package io.unskew.catalog;

import io.trino.hive.thrift.metastore.FieldSchema;
import io.trino.hive.thrift.metastore.SerDeInfo;
import io.trino.hive.thrift.metastore.SkewedInfo;
import io.trino.hive.thrift.metastore.StorageDescriptor;
import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.sql.CreateTable;
import io.unskew.sql.StorageClause;
import io.unskew.sql.Syntax;
import io.unskew.sql.TableName;
import io.unskew.table.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Definitions to and from the Metastore's Thrift structures. */
@SuppressWarnings("NullAway") // Thrift marks every field nullable, also those that the Metastore always sets.
final class Descriptors {
    private static final String EXTERNAL_TABLE = "EXTERNAL_TABLE";

    /** Hive 4 keeps every managed table that is not transactional as an external one with these two properties. */
    private static final Map<String, String> MANAGED =
            Map.of("TRANSLATED_TO_EXTERNAL", "TRUE", "external.table.purge", "TRUE");

    private Descriptors() {}

    static CreateTable definition(io.trino.hive.thrift.metastore.Table table) {
        TableName name = new TableName(table.getDbName(), table.getTableName());
        if ("VIRTUAL_VIEW".equals(table.getTableType())) {
            throw new UnskewException(
                    name + " is a view, which Unskew does not read from a Metastore. Write out its query.");
        }
        Map<String, String> properties = Objects.requireNonNullElse(table.getParameters(), Map.of());
        boolean translated = MANAGED.keySet().stream().allMatch(key -> Boolean.parseBoolean(properties.get(key)));
        boolean external =
                EXTERNAL_TABLE.equals(table.getTableType()) || Boolean.parseBoolean(properties.get("EXTERNAL"));
        StorageDescriptor layout = table.getSd();
        List<String> bucketColumns = Objects.requireNonNullElse(layout.getBucketCols(), List.of());
        return new CreateTable(
                name,
                external && !translated,
                false,
                false,
                schema(layout.getCols()),
                schema(table.getPartitionKeys()),
                bucketColumns,
                bucketColumns.isEmpty() ? 0 : Math.max(0, layout.getNumBuckets()),
                skew(layout),
                storage(layout),
                layout.getLocation(),
                properties);
    }

    static io.trino.hive.thrift.metastore.Table table(CreateTable definition, String owner) {
        StorageClause clause = definition.storage();
        HiveFormat format = HiveFormat.of(clause).orElse(null);
        if (format == null || clause.storedBy() != null) {
            throw new UnskewException(
                    "create table " + definition.name() + " in Hive: Unskew does not know its format");
        }
        StorageDescriptor layout = new StorageDescriptor()
                .setCols(fields(definition.columns()))
                .setLocation(definition.location())
                .setInputFormat(format.inputFormat)
                .setOutputFormat(format.outputFormat)
                .setSerdeInfo(new SerDeInfo(
                        null, Objects.requireNonNullElse(clause.serde(), format.serde), clause.serdeProperties()))
                .setNumBuckets(definition.buckets() == 0 ? -1 : definition.buckets())
                .setBucketCols(definition.bucketColumns())
                .setSortCols(List.of())
                .setParameters(Map.of());
        setSkew(layout, definition.skew());
        Map<String, String> properties = new HashMap<>(definition.properties());
        properties.put("EXTERNAL", "TRUE");
        if (!definition.external()) {
            properties.putAll(MANAGED);
        }
        return new io.trino.hive.thrift.metastore.Table()
                .setDbName(definition.name().database())
                .setTableName(definition.name().table())
                .setOwner(owner)
                .setTableType(EXTERNAL_TABLE)
                .setSd(layout)
                .setPartitionKeys(fields(definition.partitionColumns()))
                .setParameters(properties);
    }

    static StorageClause storage(StorageDescriptor layout) {
        SerDeInfo serde = layout.getSerdeInfo();
        return new StorageClause(
                serde.getSerializationLib(),
                Objects.requireNonNullElse(serde.getParameters(), Map.of()),
                null,
                layout.getInputFormat(),
                layout.getOutputFormat(),
                null);
    }

    static Table.@Nullable Skew skew(StorageDescriptor layout) {
        SkewedInfo skew = layout.getSkewedInfo();
        return skew == null || skew.getSkewedColNamesSize() == 0 || skew.getSkewedColValuesSize() == 0
                ? null
                : new Table.Skew(
                        skew.getSkewedColNames(), skew.getSkewedColValues(), layout.isStoredAsSubDirectories());
    }

    /** With no map of values to folders, Hive reads every folder, which is right whatever was written. */
    static void setSkew(StorageDescriptor layout, Table.@Nullable Skew skew) {
        layout.setStoredAsSubDirectories(skew != null && skew.directories())
                .setSkewedInfo(
                        skew == null
                                ? new SkewedInfo(List.of(), List.of(), Map.of())
                                : new SkewedInfo(skew.columns(), skew.values(), Map.of()));
    }

    static List<FieldSchema> fields(Schema columns) {
        return columns.fields().stream()
                .map(field -> new FieldSchema(
                        field.name().toLowerCase(Locale.ROOT), field.type().sql(), null))
                .toList();
    }

    private static Schema schema(@Nullable List<FieldSchema> columns) {
        return new Schema(Objects.requireNonNullElse(columns, List.<FieldSchema>of()).stream()
                .map(column -> new Field(column.getName(), type(column.getType())))
                .toList());
    }

    /** A type that Unskew lacks is carried like a nested one, so the table works for jobs that leave it out. */
    private static Type type(String hive) {
        try {
            return Syntax.schema("c " + hive).type(0);
        } catch (UnskewException e) {
            return Type.nested(hive);
        }
    }
}
