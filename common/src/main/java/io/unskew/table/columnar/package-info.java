/**
 * What Parquet, ORC and Avro share as files that carry their own schema: finding a table's columns in each file,
 * converting their types, skipping by statistics, and the meaning of stored times.
 */
@NullMarked
package io.unskew.table.columnar;

import org.jspecify.annotations.NullMarked;
