/** Typed expressions: Hive's functions, casts and type rules, and their evaluation over batches. */
@NullMarked
package io.unskew.expr;

import org.jspecify.annotations.NullMarked;
