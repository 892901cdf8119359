/**
 * Runs HiveQL scripts: settings, DDL, loads and inserts. A script is rehearsed against a copy of the catalog before its
 * first statement runs.
 */
@NullMarked
package io.unskew.script;

import org.jspecify.annotations.NullMarked;
