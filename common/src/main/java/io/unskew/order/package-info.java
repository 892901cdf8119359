/** Putting rows in order: keys that compare as bytes, a radix sort, and an external sort around it. */
@NullMarked
package io.unskew.order;

import org.jspecify.annotations.NullMarked;
