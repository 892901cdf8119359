/** Reads Hive's RCFile, with the text and the binary columnar SerDe. */
@NullMarked
package io.unskew.table.rcfile;

import org.jspecify.annotations.NullMarked;
