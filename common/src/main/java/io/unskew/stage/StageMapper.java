package io.unskew.stage;

import io.unskew.data.Block;
import io.unskew.data.UnskewException;
import io.unskew.job.Split;
import io.unskew.job.TaskSide;
import io.unskew.shuffle.BlockWritable;
import io.unskew.shuffle.TaggedKeyWritable;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/** The one mapper. Its one record is its split, which it reads in batches. */
public final class StageMapper extends Mapper<NullWritable, Split, TaggedKeyWritable, BlockWritable> {
    @Override
    protected void map(NullWritable nothing, Split split, Context context) throws IOException, InterruptedException {
        TaskSide side = TaskSide.of(context);
        side.guard(() -> {
            MapWork work = new MapWork(
                    side.work(Stage.class),
                    new HadoopHost(side),
                    split.index(),
                    (key, block) -> write(context, key, block));
            side.report(work.run(split.input(), split.slices()));
        });
    }

    private void write(Context context, TaggedKeyWritable key, Block block) {
        try {
            context.write(key, new BlockWritable(block));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        } catch (InterruptedException interruption) {
            Thread.currentThread().interrupt();
            throw new UnskewException("the task was interrupted", interruption);
        }
    }
}
