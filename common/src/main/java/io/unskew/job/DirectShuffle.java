package io.unskew.job;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapOutputFile;
import org.apache.hadoop.mapred.Merger;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.mapred.ShuffleConsumerPlugin;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.jspecify.annotations.Nullable;

/**
 * The embedded reducer's shuffle. Map output is already on this machine, mostly in the page cache, so Hadoop's merger
 * reads it where it lies. The stock shuffle would start five threads and copy it all into the heap or to another file.
 */
final class DirectShuffle<K, V> implements ShuffleConsumerPlugin<K, V> {
    /** @param index three numbers for each partition: its offset, its plain length and its stored length */
    record MapOutput(Path file, LongBuffer index) {}

    private @Nullable Context<K, V> context;

    @Override
    public void init(Context<K, V> given) {
        context = given;
    }

    @Override
    public RawKeyValueIterator run() throws IOException {
        Context<K, V> task = Objects.requireNonNull(context);
        MemoryExchange exchange = MemoryExchange.of(task.getJobConf().get(MemoryExchange.ID));
        try {
            return merge(task, exchange);
        } catch (IOException | RuntimeException | Error e) {
            exchange.fail("shuffle", e);
            throw e;
        }
    }

    @SuppressWarnings("unchecked")
    private RawKeyValueIterator merge(Context<K, V> task, MemoryExchange exchange) throws IOException {
        JobConf job = task.getJobConf();
        FileSystem fs = FileSystem.getLocal(job).getRaw();
        int at = task.getReduceId().getTaskID().getId() * 3;
        List<Merger.Segment<K, V>> segments = new ArrayList<>();
        for (var map : new TreeMap<>(task.getLocalMapFiles()).entrySet()) {
            MapOutput output = exchange.mapOutputs().get(map.getKey());
            if (output == null) {
                output = locate(fs, map.getValue());
                exchange.mapOutputs().put(map.getKey(), output);
            }
            segments.add(new Merger.Segment<>(
                    job, fs, output.file, output.index.get(at), output.index.get(at + 2), task.getCodec(), true));
        }
        task.getCopyPhase().complete();
        return Merger.merge(
                job,
                fs,
                (Class<K>) job.getMapOutputKeyClass(),
                (Class<V>) job.getMapOutputValueClass(),
                task.getCodec(),
                segments,
                job.getInt(MRJobConfig.IO_SORT_FACTOR, MRJobConfig.DEFAULT_IO_SORT_FACTOR),
                0,
                new Path(task.getReduceId().toString()),
                (RawComparator<K>) job.getOutputKeyComparator(),
                task.getReporter(),
                true,
                task.getSpilledRecordsCounter(),
                null,
                null);
    }

    private static MapOutput locate(FileSystem fs, MapOutputFile files) throws IOException {
        Path file = files.getOutputFile();
        try (InputStream index = fs.open(file.suffix(".index"))) {
            return new MapOutput(file, ByteBuffer.wrap(index.readAllBytes()).asLongBuffer());
        }
    }

    @Override
    public void close() {}
}
