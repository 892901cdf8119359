/**
 * Values in memory: types, column batches, packed rows, the hash table, and spill files. Nothing here knows Hadoop.
 */
@NullMarked
package io.unskew.data;

import org.jspecify.annotations.NullMarked;
