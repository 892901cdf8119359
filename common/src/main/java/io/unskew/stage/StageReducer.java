package io.unskew.stage;

import io.unskew.job.TaskSide;
import io.unskew.shuffle.BlockWritable;
import io.unskew.shuffle.BucketComparator;
import io.unskew.shuffle.BucketPartitioner;
import io.unskew.shuffle.TagComparator;
import io.unskew.shuffle.TaggedKeyWritable;
import java.io.IOException;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Reducer;

/** The one reducer. Each group of values is a bucket, and the key, with its tag, changes as the values are read. */
public final class StageReducer extends Reducer<TaggedKeyWritable, BlockWritable, NullWritable, NullWritable> {
    /** Sets up the secondary sort. */
    public static void configure(Job job) {
        job.setReducerClass(StageReducer.class);
        job.setMapOutputKeyClass(TaggedKeyWritable.class);
        job.setMapOutputValueClass(BlockWritable.class);
        job.setPartitionerClass(BucketPartitioner.class);
        job.setSortComparatorClass(TagComparator.class);
        job.setGroupingComparatorClass(BucketComparator.class);
    }

    @Override
    public void run(Context context) throws IOException, InterruptedException {
        TaskSide side = TaskSide.of(context);
        side.guard(() -> {
            ReduceWork work = new ReduceWork(
                    side.work(Stage.class),
                    new HadoopHost(side),
                    context.getTaskAttemptID().getTaskID().getId());
            while (context.nextKey()) {
                for (BlockWritable block : context.getValues()) {
                    work.accept(context.getCurrentKey(), block.get());
                }
            }
            side.report(work.finish());
        });
    }
}
