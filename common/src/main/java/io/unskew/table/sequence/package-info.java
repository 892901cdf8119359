/** Reads SequenceFiles of Hive text, and the container that RCFile took over from them. */
@NullMarked
package io.unskew.table.sequence;

import org.jspecify.annotations.NullMarked;
