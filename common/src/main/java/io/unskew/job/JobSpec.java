package io.unskew.job;

import java.io.Serializable;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;

/**
 * One MapReduce job.
 *
 * @param work what {@link TaskSide#work} returns. Embedded tasks share the one object, so it must be immutable
 * @param reducers 0 for a map-only job
 * @param shuffle sets the reducer, key, value, partitioner and comparator classes
 * @param mapOutputBytes what one mapper is expected to emit; sizes the sort buffer
 * @param cached files for the distributed cache
 * @param touched a path on each file system that tasks use, for its delegation token
 */
public record JobSpec(
        String name,
        Serializable work,
        List<Split> splits,
        Class<? extends Mapper<NullWritable, Split, ?, ?>> mapper,
        int reducers,
        Consumer<Job> shuffle,
        long mapOutputBytes,
        List<Path> cached,
        List<Path> touched) {
    public JobSpec {
        List<Split> given = splits;
        splits = IntStream.range(0, given.size())
                .mapToObj(index -> given.get(index).numbered(index))
                .toList();
        cached = List.copyOf(cached);
        touched = List.copyOf(touched);
    }
}
