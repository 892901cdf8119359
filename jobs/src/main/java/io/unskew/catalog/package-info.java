/**
 * Where tables are and what their columns are: paths, DDL files, {@code _table.sql}, a warehouse folder and the Hive
 * Metastore, all behind {@link io.unskew.catalog.Catalog}.
 */
@NullMarked
package io.unskew.catalog;

import org.jspecify.annotations.NullMarked;
