package io.unskew.catalog;

import io.unskew.sql.CreateTable;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where a catalog finds tables.
 *
 * @param declared the statements of {@code --ddl}
 * @param metastore the URIs of {@code --metastore}; with neither this nor a warehouse, hive-site.xml is asked
 */
public record CatalogOptions(
        List<CreateTable> declared,
        @Nullable Path warehouse,
        @Nullable String metastore,
        ReadOptions reading) {}
