/** Hive's delimited text, and what every format of text fields shares: codecs, charsets, slices and inference. */
@NullMarked
package io.unskew.table.text;

import org.jspecify.annotations.NullMarked;
