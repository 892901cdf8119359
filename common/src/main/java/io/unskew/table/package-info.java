/** Tables as files: what a table is, how its files are listed and split, and how they are read and written. */
@NullMarked
package io.unskew.table;

import org.jspecify.annotations.NullMarked;
