/**
 * HiveQL: the grammar, and the binder that turns a query or a command's options into a plan. It does no I/O; tables
 * come from an {@link io.unskew.sql.Environment}.
 */
@NullMarked
package io.unskew.sql;

import org.jspecify.annotations.NullMarked;
