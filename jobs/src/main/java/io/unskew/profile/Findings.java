package io.unskew.profile;

import io.unskew.shuffle.Sample;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a sample or a count learned.
 *
 * @param matches null for one table
 * @param samples each table's keys, as the planner would be shown them
 */
record Findings(List<TableKeys> tables, @Nullable Matches matches, List<Sample> samples) {}
