/** CSV and TSV, as people and spreadsheets save them and as Hive's {@code OpenCSVSerde} declares them. */
@NullMarked
package io.unskew.table.csv;

import org.jspecify.annotations.NullMarked;
