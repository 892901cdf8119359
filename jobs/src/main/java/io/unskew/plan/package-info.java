/** Queries as trees, and the choice of jobs for them from sizes and samples. Nothing here does I/O. */
@NullMarked
package io.unskew.plan;

import org.jspecify.annotations.NullMarked;
