package io.unskew.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.unskew.data.Block;
import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.data.Sink;
import io.unskew.data.Type;
import io.unskew.data.Values;
import io.unskew.expr.AggregateCall;
import io.unskew.expr.Aggregates;
import io.unskew.expr.Expr;
import io.unskew.expr.Functions;
import io.unskew.expr.SortKey;
import io.unskew.job.Cluster;
import io.unskew.job.Progress;
import io.unskew.join.JoinType;
import io.unskew.plan.Dataset;
import io.unskew.plan.Plan;
import io.unskew.plan.PlannedJob;
import io.unskew.plan.Planner;
import io.unskew.plan.Tuning;
import io.unskew.shuffle.TaggedKeyWritable;
import io.unskew.stage.Host;
import io.unskew.stage.Manifest;
import io.unskew.stage.MapWork;
import io.unskew.stage.ReduceWork;
import io.unskew.stage.Source;
import io.unskew.stage.Stage;
import io.unskew.table.BadRows;
import io.unskew.table.DataFile;
import io.unskew.table.Destination;
import io.unskew.table.FormatKind;
import io.unskew.table.Storage;
import io.unskew.table.Table;
import io.unskew.table.TableScan;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A mapper fails after some reducers have fetched its output, and its retry has another memory budget. Half of the
 * reducers then get each attempt's output, and the result must be that of an undisturbed run.
 */
class RetryTest {
    private static final int REDUCERS = 6;
    private static final Schema COLUMNS = Schema.of(new Field("k", Type.BIGINT), new Field("v", Type.BIGINT));
    private static final Expr K = Expr.column(COLUMNS, 0);
    private static final Expr V = Expr.column(COLUMNS, 1);

    @TempDir
    java.nio.file.Path folder;

    private Plan table(String name, int rows, int hotKeys) throws IOException {
        Random random = new Random(rows);
        java.nio.file.Path file = Files.write(
                folder.resolve(name),
                IntStream.range(0, rows)
                        .mapToObj(row -> (random.nextInt(9) == 0
                                        ? "\\N"
                                        : random.nextInt(random.nextBoolean() ? hotKeys : 20_000))
                                + "\t" + row % 5000)
                        .toList());
        return new Plan.Scan(TableScan.all(Table.of(
                name,
                new Path(file.toUri()),
                COLUMNS,
                Storage.of(FormatKind.TEXT).with(Storage.DELIMITER, "\t"))));
    }

    @Test
    void saltsRepeat() throws IOException {
        Expr equal = Functions.call("=", K, new Expr.ColumnRef(2, Type.BIGINT));
        check(
                new Plan.Join(
                        JoinType.FULL, table("big", 30_000, 2), table("small", 300, 200), equal, Plan.Join.Hint.NONE),
                Tuning.Strategy.SHUFFLE);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void preAggregationMayGiveUpAtAnyRow(boolean distinct) throws IOException {
        List<AggregateCall> calls =
                List.of(Aggregates.call("count", List.of(V), distinct), Aggregates.call("sum", List.of(V), false));
        for (Tuning.Strategy strategy : List.of(Tuning.Strategy.ONE_PHASE, Tuning.Strategy.TWO_PHASE)) {
            check(new Plan.Aggregate(table("log", 30_000, 3), List.of(K), calls, List.of("k", "n", "total")), strategy);
        }
    }

    @Test
    void aRepeatedSortValueIsDealtAlike() throws IOException {
        check(new Plan.Sort(table("log", 30_000, 2), List.of(SortKey.of(K, false))), Tuning.Strategy.AUTO);
    }

    @Test
    void pruningToTheFirstRowsOfEachKeyMayKeepMore() throws IOException {
        check(
                new Plan.Distribute(table("log", 30_000, 2), List.of(K), List.of(SortKey.of(V, true)), 2),
                Tuning.Strategy.AUTO);
    }

    private static void check(Plan plan, Tuning.Strategy strategy) throws IOException {
        List<String> undisturbed = run(plan, strategy, 64 << 20);
        assertThat(undisturbed).hasSizeGreaterThan(5000);
        assertThat(run(plan, strategy, 20 << 10)).isEqualTo(undisturbed);
    }

    private static List<String> run(Plan plan, Tuning.Strategy strategy, long retryMemory) throws IOException {
        Tuning tuning = new Tuning(REDUCERS, REDUCERS, strategy, true, List.of());
        try (Cluster cluster = Cluster.connect(new Configuration(), Progress.SILENT);
                Scratch scratch = new Scratch(cluster)) {
            Plan.Write write = new Plan.Write(plan, new Destination.Client(Sink.of(_ -> {})));
            Planner planner = new Planner(
                    List.of(write),
                    tuning,
                    DataProbe.resources(cluster),
                    new DataProbe(cluster, RunOptions.of(tuning, 1), scratch));
            List<Dataset> results = new ArrayList<>();
            while (!planner.isDone()) {
                PlannedJob job = planner.next(1);
                List<Stage.Output> outputs = new ArrayList<>();
                for (PlannedJob.Output output : job.outputs()) {
                    outputs.add(scratch.newOutput(output.name(), output.schema()));
                }
                List<Stage.Input> inputs = job.inputs().stream()
                        .map(input -> new Stage.Input(input.data().source(), input.flow()))
                        .toList();
                StageRunner.Result result = runTasks(
                        cluster.conf(),
                        job,
                        new Stage(7, inputs, job.lanes(), outputs, BadRows.Policy.FAIL, 0, null),
                        retryMemory);
                results.clear();
                IntStream.range(0, outputs.size())
                        .forEach(output -> results.add(scratch.dataset(outputs.get(output), result.files(output))));
                planner.completed(results::get);
            }
            List<String> rows = new ArrayList<>();
            Dataset last = results.getFirst();
            try (Source.Reader reader = last.source().open(new ClientHost(cluster.conf(), 0, ""), (_, _) -> false)) {
                reader.read(
                        last.files().stream().map(DataFile::whole).toList(),
                        Sink.of(batch -> IntStream.range(0, batch.rows())
                                .forEach(
                                        row -> rows.add(Values.row(plan.schema().types(), batch, row)
                                                .toString()))));
            }
            return rows.stream().sorted().toList();
        }
    }

    private static StageRunner.Result runTasks(Configuration conf, PlannedJob job, Stage stage, long retryMemory)
            throws IOException {
        TreeMap<TaggedKeyWritable, Block> fetched = new TreeMap<>();
        List<Manifest> mappers = new ArrayList<>();
        for (int mapper = 0; mapper < job.inputs().size(); mapper++) {
            for (int attempt : List.of(0, 1)) {
                Host host = new ClientHost(conf, attempt == 0 ? 64 << 20 : retryMemory, "m" + mapper + "-" + attempt);
                Manifest manifest = new MapWork(stage, host, mapper, (key, block) -> {
                            if (key.reducer() % 2 == attempt) {
                                fetched.put(key, new Block(block.data().clone(), block.length(), block.rows()));
                            }
                        })
                        .run(
                                mapper,
                                job.inputs().get(mapper).data().files().stream()
                                        .map(DataFile::whole)
                                        .toList());
                if (attempt == 1) {
                    mappers.add(manifest);
                }
            }
        }
        List<ReduceWork> reducers = IntStream.range(0, stage.reducers())
                .mapToObj(index -> new ReduceWork(stage, new ClientHost(conf, 64 << 20, "r" + index), index))
                .toList();
        fetched.forEach((key, block) -> reducers.get(key.reducer()).accept(key, block));
        return new StageRunner.Result(
                mappers, reducers.stream().map(ReduceWork::finish).toList(), 0);
    }
}
