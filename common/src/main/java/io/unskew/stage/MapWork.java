package io.unskew.stage;

import io.unskew.data.Batch;
import io.unskew.data.Block;
import io.unskew.data.Sink;
import io.unskew.shuffle.BucketWriter;
import io.unskew.shuffle.TaggedKeyWritable;
import io.unskew.table.FileSlice;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** Runs one split through its input's flow. */
public final class MapWork {
    /** Takes map output. The block lasts only for the call. */
    public interface Collector {
        void collect(TaggedKeyWritable key, Block block);
    }

    private final Stage stage;
    private final Host host;
    private final int index;
    private final Collector collector;
    private long rows;
    private int blocks;

    public MapWork(Stage stage, Host host, int index, Collector collector) {
        this.stage = stage;
        this.host = host;
        this.index = index;
        this.collector = collector;
    }

    public Manifest run(int inputNumber, List<FileSlice> slices) throws IOException {
        long start = System.nanoTime();
        Stage.Input input = stage.inputs().get(inputNumber);
        HostedTask task = new HostedTask(host, stage.seed(), index, input.flow().buffers());
        TaskFlows flows = new TaskFlows(stage, host, task, this::openShuffle);
        Sink sink = Sink.mapping(this::count, flows.open(input.flow()));
        BadRowLog badRows = new BadRowLog(stage, host);
        try (badRows;
                Source.Reader reader = input.source().open(host, badRows)) {
            reader.read(slices, sink);
        }
        sink.finish();
        return new Manifest(
                inputNumber,
                flows.files(),
                badRows.files(),
                rows,
                blocks,
                task.spilledBytes(),
                badRows.count(),
                badRows.firstProblem(),
                Duration.ofNanos(System.nanoTime() - start).toMillis());
    }

    private Batch count(Batch batch) {
        host.progress();
        rows += batch.rows();
        return batch;
    }

    private Sink openShuffle(Flow.Emit emit, Task task) {
        Stage.Lane lane = stage.lanes().get(emit.lane());
        int[] reducers = lane.routing().reducers();
        return new BucketWriter(
                lane.routing(),
                emit.tag(),
                lane.tags().get(emit.tag()),
                task,
                (bucket, block) -> collector.collect(
                        new TaggedKeyWritable(reducers[bucket], emit.lane(), bucket, emit.tag(), index, blocks++),
                        block));
    }
}
