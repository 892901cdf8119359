package io.unskew.merge;

import io.unskew.job.Split;
import io.unskew.job.TaskSide;
import io.unskew.table.Concatenation;
import io.unskew.table.DataFile;
import io.unskew.table.FileSlice;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/** Joins each group of its split in staging. Only what its manifest lists is published, so a retry doubles nothing. */
public final class MergeMapper extends Mapper<NullWritable, Split, NullWritable, NullWritable> {
    @Override
    protected void map(NullWritable key, Split split, Context context) throws IOException, InterruptedException {
        TaskSide task = TaskSide.of(context);
        task.guard(() -> merge(task, split));
    }

    private static void merge(TaskSide task, Split split) throws IOException {
        MergeWork work = task.work(MergeWork.class);
        List<DataFile> files = split.slices().stream().map(FileSlice::file).toList();
        List<MergeWork.Outcome> outcomes = new ArrayList<>();
        try (ExecutorService pool = Executors.newFixedThreadPool(ReadAhead.FILES)) {
            int from = 0;
            for (int size : work.groups().get(split.index())) {
                Concatenation<?> format =
                        Concatenations.of(files.get(from).storage().format());
                List<Integer> group = IntStream.range(from, from + size).boxed().toList();
                outcomes.addAll(new GroupJoin<>(format, task, work, files, pool).join(group));
                from += size;
            }
        }
        task.report(new MergeWork.Outcomes(outcomes));
    }
}
