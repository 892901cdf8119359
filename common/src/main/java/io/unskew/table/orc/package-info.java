/** ORC files, through the ORC library. Its column vectors go no further than this package. */
@NullMarked
package io.unskew.table.orc;

import org.jspecify.annotations.NullMarked;
