package io.unskew.job;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What a committed task hands back.
 *
 * @param place a mapper's split index, or a reducer's partition
 */
record Manifest(@Nullable Serializable report, long shuffledBytes, int place) implements Serializable {}
