package io.unskew.stage;

import io.unskew.data.Block;
import io.unskew.data.BlockSink;
import io.unskew.data.RowCodec;
import io.unskew.data.Sink;
import io.unskew.shuffle.TaggedKeyWritable;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs one reducer's buckets, which arrive by lane, then by bucket, then by tag. */
public final class ReduceWork {
    private final long start = System.nanoTime();
    private final Stage stage;
    private final int index;
    private final HostedTask task;
    private final TaskFlows flows;
    private long rows;
    private long blocks;
    private int lane = -1;
    private @Nullable Sink flow;
    private int bucket = -1;
    /** The open bucket's sinks, of which those before {@code tag} have finished. */
    private List<Sink> sinks = List.of();

    private int tag;

    public ReduceWork(Stage stage, Host host, int index) {
        this.stage = stage;
        this.index = index;
        int buffers = stage.lanes().stream()
                .mapToInt(each -> each.step().buffers() + each.flow().buffers())
                .max()
                .orElse(1);
        task = new HostedTask(host, ~stage.seed(), index, buffers);
        flows = new TaskFlows(stage, host, task, TaskFlows.NO_SHUFFLE);
    }

    public void accept(TaggedKeyWritable key, Block block) {
        task.progress();
        rows += block.rows();
        blocks++;
        if (key.lane() != lane || key.bucket() != bucket) {
            finishTagsBefore(sinks.size());
            moveToLane(key.lane());
            bucket = key.bucket();
            sinks = stage.lanes().get(lane).step().open(task, bucket, Sink.of(Objects.requireNonNull(flow)::accept));
            tag = 0;
        }
        finishTagsBefore(key.tag());
        if (sinks.get(tag) instanceof BlockSink packed) {
            packed.accept(block);
        } else {
            new RowCodec(stage.lanes().get(lane).tags().get(tag)).unpack(block, sinks.get(tag)::accept);
        }
    }

    public Manifest finish() {
        finishTagsBefore(sinks.size());
        moveToLane(stage.lanes().size());
        return new Manifest(
                0,
                flows.files(),
                List.of(),
                rows,
                blocks,
                task.spilledBytes(),
                0,
                "",
                Duration.ofNanos(System.nanoTime() - start).toMillis());
    }

    private void finishTagsBefore(int end) {
        while (tag < end) {
            sinks.get(tag++).finish();
        }
    }

    /** Also runs the lanes that got no rows, since an aggregate of nothing has a row. */
    private void moveToLane(int wanted) {
        while (lane < wanted) {
            if (flow != null) {
                flow.finish();
            }
            lane++;
            boolean mine = lane < stage.lanes().size()
                    && index < stage.lanes().get(lane).reducers();
            flow = mine ? flows.open(stage.lanes().get(lane).flow()) : null;
        }
    }
}
