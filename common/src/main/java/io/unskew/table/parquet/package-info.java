/**
 * Parquet files. parquet-java supplies the footer and page headers, and the rarer encodings; plain and dictionary
 * pages go straight between bytes and columns, a batch at a time.
 */
@NullMarked
package io.unskew.table.parquet;

import org.jspecify.annotations.NullMarked;
