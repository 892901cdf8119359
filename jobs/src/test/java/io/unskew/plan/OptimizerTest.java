package io.unskew.plan;

import static io.unskew.expr.Functions.call;
import static org.assertj.core.api.Assertions.assertThat;

import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.data.Sink;
import io.unskew.data.Type;
import io.unskew.expr.AggregateCall;
import io.unskew.expr.Expr;
import io.unskew.expr.Exprs;
import io.unskew.expr.SortKey;
import io.unskew.join.JoinType;
import io.unskew.table.Destination;
import io.unskew.table.FormatKind;
import io.unskew.table.Storage;
import io.unskew.table.Table;
import io.unskew.table.TableScan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;

class OptimizerTest {
    private static final Schema COLUMNS = Schema.of(new Field("k", Type.BIGINT), new Field("v", Type.BIGINT));
    private static final Destination NOWHERE = new Destination.Client(Sink.of(_ -> {}));

    private final Random random = new Random(3);
    private final List<String> notes = new ArrayList<>();

    /** A later letter is a larger table. */
    private List<Plan.Write> optimize(Plan... plans) {
        return Optimizer.optimize(
                Stream.of(plans).map(plan -> new Plan.Write(plan, NOWHERE)).toList(),
                scan -> scan.table().name().charAt(0),
                notes::add);
    }

    private static Plan scan(String name) {
        return new Plan.Scan(
                TableScan.all(Table.of(name, new Path("file:/" + name), COLUMNS, Storage.of(FormatKind.TEXT))));
    }

    private static Expr column(int index) {
        return new Expr.ColumnRef(index, Type.BIGINT);
    }

    private static Expr number(long value) {
        return new Expr.Literal(value, Type.BIGINT);
    }

    private static Expr equal(int a, int b) {
        return call("=", column(a), column(b));
    }

    private static Expr is(int column, long value) {
        return call("=", column(column), number(value));
    }

    private static Plan join(JoinType type, Plan left, Plan right, Expr on) {
        return new Plan.Join(type, left, right, on, Plan.Join.Hint.NONE);
    }

    private static Plan cross(Plan left, Plan right) {
        return join(JoinType.INNER, left, right, Expr.Literal.TRUE);
    }

    private static Plan project(Plan input, Expr... exprs) {
        return new Plan.Project(input, List.of(exprs), names(exprs.length));
    }

    private static List<String> names(int count) {
        return IntStream.range(0, count).mapToObj(i -> "c" + i).toList();
    }

    private static <T extends Plan> List<T> find(Class<T> kind, List<? extends Plan> plans) {
        List<T> found = new ArrayList<>();
        for (Plan plan : plans) {
            found.addAll(kind.isInstance(plan) ? List.of(kind.cast(plan)) : List.of());
            found.addAll(find(kind, plan.inputs()));
        }
        return found;
    }

    private static List<String> scans(List<Plan.Write> writes) {
        return find(Plan.Scan.class, writes).stream()
                .map(Plan.Scan::scan)
                .map(scan -> scan.table().name() + scan.schema().names() + " " + Exprs.sql(scan.filter(), COLUMNS))
                .toList();
    }

    @Test
    void filtersReachBothScansAndUnusedColumnsAreNotRead() {
        Plan plan = project(
                new Plan.Filter(
                        join(JoinType.LEFT, scan("a"), scan("b"), equal(0, 2)),
                        call("and", is(0, 7), call("isnull", column(3)))),
                column(3));
        assertThat(scans(optimize(plan))).containsExactly("a[k] k = 7", "b[k, v] k = 7");
        assertThat(notes).isEmpty();
    }

    @Test
    void whereOnTheNullFilledSideMakesAnInnerJoinAndSaysSo() {
        List<Plan.Write> writes =
                optimize(new Plan.Filter(join(JoinType.LEFT, scan("a"), scan("b"), equal(0, 2)), is(3, 1)));
        assertThat(find(Plan.Join.class, writes).getFirst().type()).isEqualTo(JoinType.INNER);
        assertThat(notes).singleElement().asString().contains("WHERE v = 1", "left outer join into an inner join");
    }

    @Test
    void anOrGivesUpItsSharedKeyAndFiltersEachSide() {
        Expr where =
                call("or", call("and", equal(0, 2), is(1, 1), is(3, 2)), call("and", equal(0, 2), is(1, 3), is(3, 4)));
        List<Plan.Write> writes = optimize(new Plan.Filter(cross(scan("a"), scan("b")), where));
        assertThat(find(Plan.Join.class, writes).getFirst().condition().conjuncts())
                .contains(equal(0, 2));
        assertThat(scans(writes)).containsExactly("a[k, v] v = 1 OR v = 3", "b[k, v] v = 2 OR v = 4");
    }

    @Test
    void theLargestTableGoesFirstAndJoinsOnOneKeyStayTogether() {
        Plan all = cross(cross(cross(scan("a"), scan("b")), scan("c")), scan("z"));
        List<Plan.Write> writes = optimize(new Plan.Filter(all, call("and", equal(0, 6), equal(2, 7), equal(4, 6))));
        assertThat(scans(writes)).extracting(scan -> scan.charAt(0)).containsExactly('z', 'a', 'c', 'b');
        assertThat(find(Plan.Join.class, writes))
                .noneMatch(join -> join.condition().equals(Expr.Literal.TRUE));
    }

    @Test
    void aSharedNodeStaysSharedAndReadsWhatAnyParentNeeds() {
        Plan shared = scan("a");
        List<Plan.Write> writes = optimize(
                project(new Plan.Filter(shared, is(0, 1)), number(0)),
                project(new Plan.Filter(shared, is(0, 2)), column(0)));
        assertThat(scans(writes)).containsOnly("a[k] k = 1 OR k = 2");
        assertThat(find(Plan.Scan.class, writes).getFirst())
                .isSameAs(find(Plan.Scan.class, writes).getLast());
    }

    @Test
    void aRandomFilterStaysWhereItWasWritten() {
        Plan plan = new Plan.Filter(cross(scan("a"), scan("b")), call("<", call("rand"), column(0)));
        assertThat(optimize(plan).getFirst().input()).isEqualTo(plan);
    }

    @Test
    void aRowThatAJoinDropsCannotOverflowAFilterAboveIt() {
        Plan plan = new Plan.Filter(
                join(JoinType.INNER, scan("a"), scan("b"), equal(0, 2)),
                call(">", call("*", column(1), number(2)), number(0)));
        RowInterpreter interpreter = new RowInterpreter(
                Map.of("a", List.of(List.of(1L, 1L), List.of(2L, Long.MAX_VALUE)), "b", List.of(List.of(1L, 5L))));
        assertThat(interpreter.run(optimize(plan).getFirst())).containsExactly(List.of(1L, 1L, 1L, 5L));
    }

    @Test
    void aLimitMeetsItsSortAndAnUnseenSortGoes() {
        Plan sorted = project(new Plan.Sort(scan("a"), List.of(SortKey.of(column(1), false))), column(0));
        assertThat(find(Plan.Limit.class, optimize(new Plan.Limit(sorted, 0, 3)))
                        .getFirst()
                        .input())
                .isInstanceOf(Plan.Sort.class);
        assertThat(find(Plan.Sort.class, optimize(cross(sorted, scan("b"))))).isEmpty();
    }

    @Test
    void plansThatDoubleAtEveryLevelOrJoinFiftyTablesFinish() {
        Plan doubling = scan("a");
        Plan chain = scan("a");
        for (int level = 1; level <= 50; level++) {
            Plan twice =
                    project(new Plan.Union(List.of(doubling, doubling)), call("&", column(0), column(0)), column(1));
            doubling = new Plan.Filter(twice, call("!=", column(0), number(level)));
            chain = join(JoinType.INNER, chain, scan(Character.toString('a' + level)), equal(2 * level - 1, 2 * level));
        }
        List<Plan.Write> writes = optimize(doubling, new Plan.Filter(chain, is(1, 1)));
        assertThat(find(Plan.Scan.class, writes.subList(1, 2))).hasSize(51);
    }

    @Test
    void randomPlansGiveTheSameRowsAfterwards() {
        int withRows = 0;
        for (int round = 0; round < 2500; round++) {
            Map<String, List<List<Object>>> tables = new HashMap<>();
            for (String name : List.of("a", "b", "c", "d")) {
                tables.put(
                        name,
                        Stream.generate(() -> Arrays.asList(cell(), cell()))
                                .limit(random.nextInt(1, 5))
                                .toList());
            }
            List<Plan> made = new ArrayList<>();
            Plan[] plans = {plan(4, made), plan(2, made)};
            List<Plan.Write> optimized = optimize(plans);
            RowInterpreter interpreter = new RowInterpreter(tables);
            for (int i = 0; i < plans.length; i++) {
                List<String> expected = interpreter.run(plans[i]).stream()
                        .map(List::toString)
                        .sorted()
                        .toList();
                assertThat(optimized.get(i).schema()).isEqualTo(plans[i].schema());
                assertThat(interpreter.run(optimized.get(i)).stream()
                                .map(List::toString)
                                .sorted()
                                .toList())
                        .as("round %d", round)
                        .isEqualTo(expected);
                withRows += expected.isEmpty() ? 0 : 1;
            }
        }
        assertThat(withRows).isGreaterThan(2000);
    }

    private Object cell() {
        return random.nextInt(5) == 0 ? null : Long.valueOf(random.nextInt(3));
    }

    private Plan plan(int depth, List<Plan> made) {
        if (depth <= 0) {
            Plan earlier = made.isEmpty() ? scan("a") : made.get(random.nextInt(made.size()));
            return random.nextInt(4) == 0 && earlier.schema().size() <= 4
                    ? earlier
                    : scan(Character.toString('a' + random.nextInt(4)));
        }
        Plan input = plan(depth - 1, made);
        int width = input.schema().size();
        Plan plan = switch (random.nextInt(12)) {
            case 0, 1, 2 -> new Plan.Filter(input, condition(width, 2));
            case 3 -> project(input, value(width), value(width), value(width));
            case 4 ->
                new Plan.Union(List.of(
                        project(input, value(width), value(width)),
                        project(plan(depth - 2, made), column(0), number(1))));
            case 5 -> {
                List<Expr> keys = Stream.generate(() -> value(width))
                        .limit(random.nextInt(3))
                        .toList();
                yield new Plan.Aggregate(
                        input,
                        keys,
                        List.of(new AggregateCall(AggregateCall.Kind.COUNT, List.of(value(width)), false, Type.BIGINT)),
                        names(keys.size() + 1));
            }
            case 6 ->
                new Plan.Limit(
                        new Plan.Sort(
                                input,
                                Expr.columns(input.schema()).stream()
                                        .map(key -> SortKey.of(key, false))
                                        .toList()),
                        0,
                        3);
            default -> {
                Plan right = plan(random.nextInt(4) == 0 ? depth - 2 : 0, made);
                int both = width + right.schema().size();
                Expr key = random.nextInt(5) == 0
                        ? Expr.Literal.TRUE
                        : equal(random.nextInt(width), random.nextInt(width, both));
                JoinType type = random.nextInt(3) == 0
                        ? JoinType.INNER
                        : List.of(JoinType.values()).get(random.nextInt(JoinType.values().length));
                yield join(type, input, right, random.nextInt(3) == 0 ? call("and", key, condition(both, 1)) : key);
            }
        };
        made.add(plan);
        return plan;
    }

    private Expr value(int width) {
        Expr column = column(random.nextInt(width));
        return switch (random.nextInt(9)) {
            case 0 -> number(random.nextInt(3));
            case 1 -> call("+", column, column(random.nextInt(width)));
            case 2 -> call("coalesce", column, value(width));
            case 3 -> call("if", condition(width, 0), column, value(width));
            default -> column;
        };
    }

    private Expr condition(int width, int depth) {
        return switch (random.nextInt(depth == 0 ? 5 : 9)) {
            case 0 -> call(List.of("=", "<=>", "<=").get(random.nextInt(3)), value(width), value(width));
            case 1, 2 ->
                call(List.of("!=", "<=>", "<=").get(random.nextInt(3)), value(width), number(random.nextInt(3)));
            case 3 -> call(random.nextBoolean() ? "isnull" : "isnotnull", value(width));
            case 4 ->
                call(
                        "in",
                        value(width),
                        number(0),
                        random.nextBoolean() ? number(1) : new Expr.Literal(null, Type.VOID));
            case 5 -> call("not", condition(width, depth - 1));
            case 6, 7 ->
                call(random.nextBoolean() ? "and" : "or", condition(width, depth - 1), condition(width, depth - 1));
            default -> {
                Expr shared = condition(width, 0);
                yield call("or", call("and", shared, condition(width, 0)), call("and", condition(width, 0), shared));
            }
        };
    }
}
