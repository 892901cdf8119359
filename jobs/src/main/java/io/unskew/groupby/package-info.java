/** Group-by: aggregate states, the bounded table that mappers fold them in, and the one-phase and two-phase plans. */
@NullMarked
package io.unskew.groupby;

import org.jspecify.annotations.NullMarked;
