package io.unskew.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.unskew.data.Block;
import io.unskew.data.Field;
import io.unskew.data.RowCodec;
import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.data.Values;
import io.unskew.expr.Aggregates;
import io.unskew.expr.Expr;
import io.unskew.groupby.GroupBy;
import io.unskew.groupby.TwoPhaseGroupBy;
import io.unskew.job.Split;
import io.unskew.job.TaskSide;
import io.unskew.join.JoinSpec;
import io.unskew.join.JoinTree;
import io.unskew.join.JoinType;
import io.unskew.join.ReduceSideJoin;
import io.unskew.join.Salt;
import io.unskew.join.SaltedJoinRouter;
import io.unskew.shuffle.BlockWritable;
import io.unskew.shuffle.BucketComparator;
import io.unskew.shuffle.HashBuckets;
import io.unskew.shuffle.HashRouting;
import io.unskew.shuffle.Routing;
import io.unskew.shuffle.TagComparator;
import io.unskew.shuffle.TaggedKeyWritable;
import io.unskew.stage.Flow;
import io.unskew.stage.Source;
import io.unskew.stage.Stage;
import io.unskew.stage.StageMapper;
import io.unskew.stage.StageReducer;
import io.unskew.table.BadRows;
import io.unskew.table.Destination;
import io.unskew.table.FormatKind;
import io.unskew.table.Storage;
import io.unskew.table.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mrunit.mapreduce.MapDriver;
import org.apache.hadoop.mrunit.mapreduce.MapReduceDriver;
import org.apache.hadoop.mrunit.mapreduce.ReduceDriver;
import org.apache.hadoop.mrunit.types.Pair;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The mapper, the reducer and the secondary sort under MRUnit, on stages that are put together by hand. */
class MapReduceUnitTest {
    private static final List<Type> ROW = List.of(Type.BIGINT, Type.STRING);
    private static final List<Expr> KEY = List.of(new Expr.ColumnRef(0, Type.BIGINT));
    private static final JoinSpec.Side SIDE = new JoinSpec.Side(ROW, KEY);
    /** Users, with tag 0, are buffered on the right, and the log, with tag 1, is streamed on the left. */
    private static final JoinTree LEFT_JOIN = new JoinTree.Pair(
            new JoinSpec(JoinType.LEFT, SIDE, SIDE, List.of(0), Expr.Literal.TRUE, false),
            new JoinTree.Table(1),
            new JoinTree.Table(0),
            List.of());

    private static final List<Type> JOINED = List.of(Type.BIGINT, Type.STRING, Type.BIGINT, Type.STRING);

    @TempDir
    java.nio.file.Path folder;

    private static Block block(List<Type> types, Object... values) {
        List<List<Object>> rows = Arrays.stream(values)
                .gather(java.util.stream.Gatherers.windowFixed(types.size()))
                .toList();
        return new RowCodec(types).block(Values.batch(types, rows));
    }

    private static List<String> rows(List<Type> types, Block block) {
        List<String> rows = new ArrayList<>();
        new RowCodec(types)
                .unpack(
                        block,
                        batch -> IntStream.range(0, batch.rows())
                                .forEach(row ->
                                        rows.add(Values.row(types, batch, row).toString())));
        return rows;
    }

    private void prepare(Configuration conf, List<Stage.Input> inputs, Stage.Lane lane, List<Type> result)
            throws IOException {
        Path out = new Path(folder.resolve("out").toUri());
        Schema columns =
                new Schema(result.stream().map(type -> new Field("c", type)).toList());
        Table table = Table.of("out", out, columns, Storage.of(FormatKind.TEXT).with(Storage.DELIMITER, "|"));
        Stage.Output output =
                new Stage.Output(new Destination.Folder(table, Destination.Mode.CREATE, List.of(), null), out);
        TaskSide.prepare(
                conf,
                new Stage(1, inputs, List.of(lane), List.of(output), BadRows.Policy.FAIL, 0, null),
                new Path(folder.resolve("job").toUri()));
    }

    private List<String> written() throws IOException {
        try (Stream<java.nio.file.Path> files = Files.list(folder.resolve("out"))) {
            return Files.readAllLines(
                    files.filter(file -> !file.getFileName().toString().startsWith("."))
                            .findFirst()
                            .orElseThrow());
        }
    }

    /** Key 7 has buckets 1 to 3, and every other key has bucket 0. */
    private static Stage.Lane joinLane() {
        List<Salt> salts = List.of(new Salt(1, 1, 3));
        Routing router = new SaltedJoinRouter(
                LEFT_JOIN,
                List.of(KEY, KEY),
                List.of(0),
                HashBuckets.plain(1, 1),
                block(List.of(Type.BIGINT), 7L),
                salts,
                new int[] {0, 0, 1, 2},
                true);
        return new Stage.Lane(
                3, router, List.of(ROW, ROW), new ReduceSideJoin(LEFT_JOIN, salts, false), new Flow.Write(0));
    }

    private static Stage.Input input(Flow flow, Object... values) {
        return new Stage.Input(new Source.Rows(ROW, block(ROW, values)), flow);
    }

    private Map<Integer, List<String>> map(Stage.Input input, Stage.Lane lane, List<Type> emitted) throws IOException {
        MapDriver<NullWritable, Split, TaggedKeyWritable, BlockWritable> driver =
                MapDriver.newMapDriver(new StageMapper());
        prepare(driver.getConfiguration(), List.of(input), lane, JOINED);
        return driver.withInput(NullWritable.get(), new Split(0, List.of())).run().stream()
                .collect(Collectors.toMap(
                        pair -> pair.getFirst().bucket(),
                        pair -> rows(emitted, pair.getSecond().get())));
    }

    @Test
    void theMapperCopiesAHotKeysPartnerToEverySlice() throws IOException {
        assertThat(map(input(new Flow.Emit(0, 0), 7L, "Ann", 8L, "Bo"), joinLane(), ROW))
                .isEqualTo(Map.of(
                        0, List.of("[8, Bo]"), 1, List.of("[7, Ann]"), 2, List.of("[7, Ann]"), 3, List.of("[7, Ann]")));
    }

    @Test
    void theMapperDealsAHotKeyOverItsSlicesFromTheFirst() throws IOException {
        Map<Integer, List<String>> buckets =
                map(input(new Flow.Emit(0, 1), 7L, "a", 7L, "b", 7L, "c", 7L, "d"), joinLane(), ROW);
        assertThat(buckets).containsOnlyKeys(1, 2, 3);
        assertThat(buckets.get(1)).hasSize(2).startsWith("[7, a]");
        assertThat(buckets.values().stream().flatMap(List::stream))
                .containsExactlyInAnyOrder("[7, a]", "[7, b]", "[7, c]", "[7, d]");
    }

    @Test
    void theSecondarySortBringsTheBufferedTableFirst() throws IOException {
        MapReduceDriver<NullWritable, Split, TaggedKeyWritable, BlockWritable, NullWritable, NullWritable> driver =
                MapReduceDriver.newMapReduceDriver(new StageMapper(), new StageReducer());
        prepare(
                driver.getConfiguration(),
                List.of(
                        input(new Flow.Emit(0, 1), 7L, "a", 8L, "b", 7L, "c", 9L, "d"),
                        input(new Flow.Emit(0, 0), 7L, "Ann", 8L, "Bo")),
                joinLane(),
                JOINED);
        @SuppressWarnings("unchecked") // Hadoop's WritableComparator has no type argument.
        org.apache.hadoop.io.RawComparator<TaggedKeyWritable> order = new TagComparator();
        driver.withKeyOrderComparator(order)
                .withKeyGroupingComparator(new BucketComparator())
                .withInput(NullWritable.get(), new Split(0, List.of()))
                .withInput(NullWritable.get(), new Split(1, List.of()))
                .run();
        assertThat(written()).containsExactlyInAnyOrder("7|a|7|Ann", "7|c|7|Ann", "8|b|8|Bo", "9|d|\\N|\\N");
    }

    private List<String> reduce(Stage.Lane lane, List<Type> result, List<Block> byTag) throws IOException {
        ReduceDriver<TaggedKeyWritable, BlockWritable, NullWritable, NullWritable> driver =
                ReduceDriver.newReduceDriver(new StageReducer());
        prepare(driver.getConfiguration(), List.of(), lane, result);
        for (int tag = 0; tag < byTag.size(); tag++) {
            driver.addInput(new TaggedKeyWritable(0, 0, 0, tag, 0, 0), List.of(new BlockWritable(byTag.get(tag))));
        }
        List<Pair<NullWritable, NullWritable>> records = driver.run();
        assertThat(records).isEmpty();
        return written();
    }

    @Test
    void theReducerJoinsABucket() throws IOException {
        assertThat(reduce(joinLane(), JOINED, List.of(block(ROW, 1L, "Ann", 1L, "Al"), block(ROW, 1L, "a", 2L, "b"))))
                .containsExactlyInAnyOrder("1|a|1|Ann", "1|a|1|Al", "2|b|\\N|\\N");
    }

    private static final GroupBy DISTINCT_NAMES =
            new GroupBy(KEY, List.of(Aggregates.call("count", List.of(new Expr.ColumnRef(1, Type.STRING)), true)));
    private static final List<Type> COUNTS = List.of(Type.BIGINT, Type.BIGINT);

    private static Stage.Lane firstPhase(int buckets) {
        TwoPhaseGroupBy.FirstPhase phase =
                TwoPhaseGroupBy.byValue(DISTINCT_NAMES.branches().getFirst());
        return new Stage.Lane(
                1,
                new HashRouting(phase.keys(), HashBuckets.plain(1, buckets)),
                List.of(ROW),
                phase.step(),
                Flow.of(phase.after(), new Flow.Write(0)));
    }

    @Test
    void theFirstPhaseMapperDropsRepeatsAndSpreadsOneGroupByValue() throws IOException {
        GroupBy.Branch branch = DISTINCT_NAMES.branches().getFirst();
        Flow flow = Flow.of(List.of(branch.start(), branch.preAggregate()), new Flow.Emit(0, 0));
        Object[] values = IntStream.range(0, 200)
                .boxed()
                .flatMap(row -> Stream.<Object>of(1L, "n" + row % 50))
                .toArray();
        Map<Integer, List<String>> buckets = map(input(flow, values), firstPhase(3), ROW);
        assertThat(buckets).containsOnlyKeys(0, 1, 2);
        assertThat(buckets.values().stream().flatMap(List::stream)).hasSize(50).doesNotHaveDuplicates();
    }

    @Test
    void theFirstPhaseReducerCountsItsPartOfEachGroup() throws IOException {
        assertThat(reduce(firstPhase(1), COUNTS, List.of(block(ROW, 1L, "a", 1L, "b", 1L, "a", 2L, "a"))))
                .containsExactlyInAnyOrder("1|2", "2|1");
    }

    @Test
    void theSecondPhaseReducerAddsThePartsUp() throws IOException {
        Stage.Lane lane = new Stage.Lane(
                1,
                HashRouting.SINGLE,
                List.of(COUNTS),
                TwoPhaseGroupBy.secondPhase(DISTINCT_NAMES),
                Flow.of(List.of(DISTINCT_NAMES.results()), new Flow.Write(0)));
        assertThat(reduce(lane, COUNTS, List.of(block(COUNTS, 1L, 2L, 2L, 1L, 1L, 5L))))
                .containsExactlyInAnyOrder("1|7", "2|1");
    }
}
