/**
 * The shuffle, which moves blocks of rows between buckets and not single rows: its Writables, partitioner and
 * comparators, the routing of rows to buckets, and the samples from which even loads are planned.
 */
@NullMarked
package io.unskew.shuffle;

import org.jspecify.annotations.NullMarked;
