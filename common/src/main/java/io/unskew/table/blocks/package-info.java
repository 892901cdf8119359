/** The files between the jobs of one run: packed rows, as the shuffle has them. They never outlive the run. */
@NullMarked
package io.unskew.table.blocks;

import org.jspecify.annotations.NullMarked;
