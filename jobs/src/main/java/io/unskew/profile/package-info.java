/** Finds a table's hot keys, a join's output and a table's small files, from a sample or by counting. It words nothing. */
@NullMarked
package io.unskew.profile;

import org.jspecify.annotations.NullMarked;
