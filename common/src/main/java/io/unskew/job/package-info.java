/**
 * Submits MapReduce jobs, to YARN or to Hadoop's local runner, and carries their work to the tasks and their manifests
 * and errors back. {@link io.unskew.job.Cluster} is the client's side and {@link io.unskew.job.TaskSide} a task's.
 */
@NullMarked
package io.unskew.job;

import org.jspecify.annotations.NullMarked;
