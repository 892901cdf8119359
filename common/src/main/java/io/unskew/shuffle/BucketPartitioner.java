package io.unskew.shuffle;

import org.apache.hadoop.mapreduce.Partitioner;

/** Sends each bucket to the reducer that the planner chose for it. */
public final class BucketPartitioner extends Partitioner<TaggedKeyWritable, BlockWritable> {
    @Override
    public int getPartition(TaggedKeyWritable key, BlockWritable value, int reducers) {
        return key.reducer();
    }
}
