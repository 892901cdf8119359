/** Sorts: a total order over many reducers, DISTRIBUTE BY with SORT BY, and the first rows overall or of each key. */
@NullMarked
package io.unskew.sort;

import org.jspecify.annotations.NullMarked;
