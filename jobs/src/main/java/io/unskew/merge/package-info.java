/**
 * Turns each folder's small files into files near a target size. {@link io.unskew.merge.Packing} plans from sizes
 * alone, a map-only job joins each group by its format's {@link io.unskew.table.Concatenation}, and the commit package
 * publishes the result.
 */
@NullMarked
package io.unskew.merge;

import org.jspecify.annotations.NullMarked;
