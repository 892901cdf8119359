package io.unskew.catalog;

import io.unskew.data.Schema;
import io.unskew.table.FormatKind;
import io.unskew.table.Storage;
import io.unskew.table.StorageOptions;
import io.unskew.table.Table;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the user says of tables beyond their definitions. Both maps are by lower-case alias.
 *
 * @param options those of {@code --read}
 * @param timeZone of files that do not record their writer's, or null for UTC
 */
public record ReadOptions(
        Map<String, Schema> schemas,
        Map<String, Map<String, String>> options,
        @Nullable String timeZone) {
    public static final ReadOptions NONE = new ReadOptions(Map.of(), Map.of(), null);

    /** Stands for the alias in an option that names no table. */
    public static final String ANY_TABLE = "";

    @Nullable
    Schema schema(String alias) {
        return schemas.getOrDefault(alias.toLowerCase(Locale.ROOT), schemas.get(ANY_TABLE));
    }

    Map<String, String> options(String alias) {
        Map<String, String> all = new HashMap<>(options.getOrDefault(ANY_TABLE, Map.of()));
        all.putAll(options.getOrDefault(alias.toLowerCase(Locale.ROOT), Map.of()));
        return all;
    }

    /** Returns a defined table under its alias. A partition column stays one, whether {@code --schema} lists it or not. */
    Table applyTo(Table defined, String alias) {
        Table table = Tables.at(defined, alias, defined.location());
        Schema given = schema(alias);
        if (given != null) {
            Schema partitions = table.partitionColumns();
            table = Tables.withColumns(
                    table,
                    new Schema(given.fields().stream()
                            .filter(field -> partitions.indexOf(field.name()) < 0)
                            .toList()),
                    new Schema(partitions.fields().stream()
                            .map(field ->
                                    given.indexOf(field.name()) < 0 ? field : given.field(given.indexOf(field.name())))
                            .toList()));
        }
        Map<String, String> own = options(alias);
        return inZone(own.isEmpty() ? table : Tables.withStorage(table, storage -> StorageOptions.apply(storage, own)));
    }

    Table inZone(Table table) {
        String zone = timeZone;
        return zone == null
                ? table
                : Tables.withStorage(table, storage -> {
                    boolean isText = storage.format() == FormatKind.TEXT || storage.format() == FormatKind.CSV;
                    return isText ? storage : storage.with(Storage.TIME_ZONE, zone);
                });
    }
}
