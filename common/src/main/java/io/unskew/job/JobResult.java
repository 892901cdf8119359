package io.unskew.job;

import java.util.List;

/**
 * Each task's one committed manifest, however often the task ran.
 *
 * @param mappers by split index
 * @param reducers by partition
 */
public record JobResult<R>(List<R> mappers, List<R> reducers, long shuffledBytes) {}
