package io.unskew.run;

import io.unskew.data.Batch;
import io.unskew.data.Field;
import io.unskew.data.LongColumn;
import io.unskew.data.Schema;
import io.unskew.data.Sink;
import io.unskew.data.Type;
import io.unskew.data.Workspace;
import io.unskew.expr.Expr;
import io.unskew.expr.Functions;
import io.unskew.job.Cluster;
import io.unskew.job.Progress;
import io.unskew.join.JoinType;
import io.unskew.plan.Pipeline;
import io.unskew.plan.Plan;
import io.unskew.plan.PlannedJob;
import io.unskew.plan.Planner;
import io.unskew.plan.Probe;
import io.unskew.plan.Resources;
import io.unskew.plan.Tuning;
import io.unskew.run.ImaginaryFiles.Shape;
import io.unskew.shuffle.Routing;
import io.unskew.shuffle.Sample;
import io.unskew.stage.Flow;
import io.unskew.stage.Host;
import io.unskew.stage.HostedTask;
import io.unskew.stage.MapWork;
import io.unskew.stage.Stage;
import io.unskew.table.BadRows;
import io.unskew.table.DataFile;
import io.unskew.table.Destination;
import io.unskew.table.FormatKind;
import io.unskew.table.Storage;
import io.unskew.table.Table;
import io.unskew.table.TableScan;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Runs the real sampler, planner and router on a skewed left join of any size, and counts what each reducer would get. */
final class ScaleSimulation {
    private static final Schema COLUMNS = Schema.of(new Field("user_id", Type.BIGINT), new Field("rest", Type.STRING));
    private static final Storage TEXT = Storage.of(FormatKind.TEXT).with(Storage.DELIMITER, "\t");
    /** About what a task with Hadoop's default heap has. */
    private static final Resources CLUSTER =
            new Resources(false, 1, 170 << 20, 110 << 20, Runtime.getRuntime().maxMemory() / 3);

    /** @param blockBytes the mean block of one mapper of the log */
    record Result(double imbalance, long blockBytes) {}

    private ScaleSimulation() {}

    public static void main(String[] args) throws IOException {
        for (Shape log : List.of(Shape.LOG, Shape.SORTED_LOG)) {
            Result result = simulate(log, 3_000_000_000L, 2000);
            IO.println("%-10s 3 billion rows, 2000 reducers: busiest %.3fx the mean, blocks of %d KB"
                    .formatted(log, result.imbalance(), result.blockBytes() / 1000));
        }
    }

    static Result simulate(Shape log, long rows, int reducers) throws IOException {
        Configuration conf = new Configuration();
        conf.setClass("fs.imaginary.impl", ImaginaryFiles.class, FileSystem.class);
        Map<Shape, Long> sizes = Map.of(log, rows, Shape.USERS, rows / 5);
        Tuning tuning = new Tuning(reducers, reducers, Tuning.Strategy.AUTO, true, List.of());
        try (Cluster cluster = Cluster.connect(conf, Progress.SILENT);
                Scratch scratch = new Scratch(cluster)) {
            Expr equal = Functions.call("=", new Expr.ColumnRef(0, Type.BIGINT), new Expr.ColumnRef(2, Type.BIGINT));
            Plan join = new Plan.Join(JoinType.LEFT, scan(log), scan(Shape.USERS), equal, Plan.Join.Hint.NONE);
            Probe probe = new ImaginaryProbe(new DataProbe(cluster, RunOptions.of(tuning, 1), scratch), sizes);
            PlannedJob job = new Planner(
                            List.of(new Plan.Write(join, new Destination.Client(Sink.of(_ -> {})))),
                            tuning,
                            CLUSTER,
                            probe)
                    .next(1);
            Host host = new ClientHost(cluster.conf(), CLUSTER.taskMemory(), "simulated");

            long[] loads = new long[reducers];
            for (PlannedJob.Input input : job.inputs()) {
                Shape shape = Shape.valueOf(input.data().name());
                IntStream.range(0, input.data().files().size()).parallel().forEach(mapper -> {
                    Routing routing = job.lanes().getFirst().routing();
                    Routing.Router router =
                            routing.open(((Flow.Emit) input.flow()).tag(), new HostedTask(host, 1, mapper, 1));
                    long[] buckets = route(
                            router,
                            routing.reducers().length,
                            shape,
                            sizes.get(shape),
                            (long) mapper * ImaginaryFiles.FILE_ROWS);
                    synchronized (loads) {
                        IntStream.range(0, buckets.length)
                                .forEach(bucket -> loads[routing.reducers()[bucket]] += buckets[bucket]);
                    }
                });
            }
            var summary = Arrays.stream(loads).summaryStatistics();
            return new Result(summary.getMax() / summary.getAverage(), meanBlock(job, host));
        }
    }

    private static Plan scan(Shape shape) {
        return new Plan.Scan(TableScan.all(Table.of(shape.name(), new Path("imaginary:///" + shape), COLUMNS, TEXT)));
    }

    /** Routes one file's keys, without printing and parsing them. */
    private static long[] route(Routing.Router router, int bucketCount, Shape shape, long rows, long first) {
        long[] buckets = new long[bucketCount];
        long end = Math.min(rows, first + ImaginaryFiles.FILE_ROWS);
        for (long from = first; from < end; from += Batch.ROWS) {
            int count = (int) Math.min(Batch.ROWS, end - from);
            long[] keys = new long[count];
            boolean[] nulls = new boolean[count];
            for (int row = 0; row < count; row++) {
                keys[row] = shape.key(from + row, rows);
                nulls[row] = keys[row] == ImaginaryFiles.NULL;
            }
            int[] firstBucket = new int[count];
            int[] copies = new int[count];
            Arrays.fill(copies, 1);
            router.route(new Batch(List.of(new LongColumn(keys, nulls)), count), firstBucket, copies);
            for (int row = 0; row < count; row++) {
                for (int copy = 0; copy < copies[row]; copy++) {
                    buckets[firstBucket[row] + copy]++;
                }
            }
        }
        return buckets;
    }

    private static long meanBlock(PlannedJob job, Host host) throws IOException {
        PlannedJob.Input log = job.inputs().getFirst();
        Stage stage = new Stage(
                1,
                List.of(new Stage.Input(log.data().source(), log.flow())),
                job.lanes(),
                List.of(),
                BadRows.Policy.FAIL,
                0,
                null);
        AtomicLong bytes = new AtomicLong();
        DataFile file = log.data().files().get(log.data().files().size() * 3 / 4);
        long blocks = new MapWork(stage, host, 0, (_, block) -> bytes.addAndGet(block.length()))
                .run(0, List.of(file.whole()))
                .blocks();
        return bytes.get() / blocks;
    }

    private record ImaginaryProbe(Probe real, Map<Shape, Long> sizes) implements Probe {
        @Override
        public List<DataFile> list(TableScan scan) {
            Shape shape = Shape.valueOf(scan.table().name());
            return ImaginaryFiles.files(shape, sizes.get(shape), TEXT);
        }

        @Override
        public Sample size(Pipeline pipeline) {
            return real.size(pipeline);
        }

        @Override
        public Sample keys(Pipeline pipeline, List<Expr> keys, double fraction, int reducers) {
            return real.keys(pipeline, keys, fraction, reducers);
        }

        @Override
        public Workspace workspace() {
            return real.workspace();
        }

        @Override
        public void note(String note) {
            real.note(note);
        }
    }
}
