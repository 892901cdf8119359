package io.unskew.profile;

import io.unskew.data.Batch;
import io.unskew.data.KeyEncoder;
import io.unskew.data.KeyIndex;
import io.unskew.data.LongColumn;
import io.unskew.data.RowCodec;
import io.unskew.data.Sink;
import io.unskew.data.Type;
import io.unskew.data.Values;
import io.unskew.expr.AggregateCall;
import io.unskew.expr.Aggregates;
import io.unskew.expr.Casts;
import io.unskew.expr.Expr;
import io.unskew.expr.Functions;
import io.unskew.expr.SortKey;
import io.unskew.join.JoinType;
import io.unskew.plan.Plan;
import io.unskew.run.Runner;
import io.unskew.shuffle.Load;
import io.unskew.shuffle.Sample;
import io.unskew.table.Destination;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Profiles keys exactly, with group-by jobs that read each table once. Only the hottest keys and a few totals reach
 * the client. An instance makes one profile: run its {@link #writes}, then ask the supplier for the findings.
 */
final class Counting {
    private static final int MOST_KEYS = 100_000;
    /** The planner believes a key only if it meets it several times. */
    private static final int SIGHTINGS = 8;

    private static final Expr ZERO = new Expr.Literal(0L, Type.BIGINT);

    private final List<Plan.Write> writes = new ArrayList<>();
    private final Map<Keyed, Plan> counts = new HashMap<>();
    private final int top;
    private final int keysFetched;

    Counting(int reducers, int top) {
        this.top = top;
        keysFetched = Math.clamp((long) (reducers / Load.NEGLIGIBLE), top + 2, MOST_KEYS);
    }

    /** Returns a table's rows for each of these keys. */
    static List<Long> rowsOf(Keyed table, List<Batch> keys, Runner runner) throws IOException {
        List<Expr> terms = new ArrayList<>();
        for (Expr part : table.key()) {
            int column = terms.size();
            List<Expr> arguments = new ArrayList<>(List.of(part));
            keys.forEach(key ->
                    arguments.add(new Expr.Literal(Values.get(part.type(), key.column(column), 0), part.type())));
            Expr listed = Functions.call("in", arguments);
            boolean anyNull = keys.stream().anyMatch(key -> key.column(column).isNull(0));
            terms.add(anyNull ? Functions.call("or", listed, Functions.call("isnull", part)) : listed);
        }
        KeyEncoder encoder = new KeyEncoder(table.types());
        KeyIndex wanted = new KeyIndex(table.types(), keys.size());
        keys.forEach(key -> wanted.add(encoder.encode(key)));
        long[] rows = new long[keys.size()];
        Sink collect = Sink.of(batch -> {
            int[] found = wanted.find(encoder.encode(batch.columns(0, terms.size())));
            for (int row = 0; row < batch.rows(); row++) {
                if (found[row] != KeyIndex.ABSENT) {
                    rows[found[row]] = ((LongColumn) batch.column(terms.size())).values()[row];
                }
            }
        });
        Plan counted = group(table.where(Expr.and(terms)).rows(), table.key(), List.of());
        runner.run(List.of(new Plan.Write(counted, new Destination.Client(collect))));
        return Arrays.stream(rows).boxed().toList();
    }

    static Plan project(Plan input, List<Expr> exprs) {
        return new Plan.Project(input, exprs, names("key", exprs.size()));
    }

    List<Plan.Write> writes() {
        return writes;
    }

    Supplier<Findings> of(Keyed table) {
        List<Batch> hottest = hottest(table, keysFetched);
        Supplier<TableKeys> keys = keys(table, hottest);
        return () -> new Findings(List.of(keys.get()), null, List.of(asSample(table, hottest, 0, keys.get())));
    }

    Supplier<Findings> of(Pairing join) {
        List<Supplier<TableKeys>> sides = join.stored().stream()
                .map(side -> keys(side, hottest(side, top)))
                .toList();
        Keyed key = join.compared().getFirst();
        int width = key.key().size();
        Plan both = sideBySide(join);
        Expr left = Expr.column(both.schema(), width);
        Expr right = Expr.column(both.schema(), width + 1);
        Expr weight = Functions.call(
                "greatest",
                Functions.call("*", Casts.cast(left, Type.DOUBLE), right),
                Functions.call("+", left, right));
        List<Batch> heaviest = fetchFirst(both, weight, key, keysFetched);
        List<Batch> shapes = fetch(group(both, List.of(left, right, join.unmatchable()), List.of()));
        return () -> {
            Matches.Totals totals = new Matches.Totals(join.type());
            shapes.forEach(row -> totals.add((double) at(row, 0), (double) at(row, 1), at(row, 3)));
            List<Matches.Key> hottest = heaviest.stream()
                    .filter(row -> join.canMatch(row) && Math.max(at(row, width), at(row, width + 1)) > 1)
                    .limit(top)
                    .map(row -> Matches.Key.of(join.type(), key.sql(row), exactly(row, width), exactly(row, width + 1)))
                    .toList();
            List<Estimate> unmatchable = Stream.of(0, 1)
                    .map(side -> total(shapes, row -> at(row, 2) * at(row, side) * at(row, 3)))
                    .toList();
            List<TableKeys> tables = sides.stream().map(Supplier::get).toList();
            return new Findings(
                    tables,
                    totals.with(hottest, unmatchable),
                    Stream.of(0, 1)
                            .map(side -> asSample(key, heaviest, side, tables.get(side)))
                            .toList());
        };
    }

    private Supplier<TableKeys> keys(Keyed table, List<Batch> hottest) {
        int width = table.key().size();
        List<KeyKind> kinds = List.of(KeyKind.values());
        Plan counted = counted(table);
        // For each mix of kinds: its keys, and their rows.
        List<Batch> mixes = fetch(group(
                counted,
                kinds.stream().map(kind -> kind.in(table.leading())).toList(),
                List.of(Expr.column(counted.schema(), width))));
        ToLongFunction<Batch> rowsOfMix = mix -> at(mix, kinds.size() + 1);
        return () -> {
            long rows = mixes.stream().mapToLong(rowsOfMix).sum();
            return table.profile(
                    new TableKeys.Basis(true, rows, rows, 0),
                    hottest.stream()
                            .filter(row -> at(row, width) > 1)
                            .limit(top)
                            .map(row -> table.named(row, exactly(row, width)))
                            .toList(),
                    kind -> total(mixes, mix -> at(mix, kinds.indexOf(kind)) * rowsOfMix.applyAsLong(mix)),
                    total(mixes, mix -> at(mix, kinds.indexOf(KeyKind.NULL)) == 0 ? at(mix, kinds.size()) : 0));
        };
    }

    private List<Batch> hottest(Keyed table, int keys) {
        Plan counted = counted(table);
        return fetchFirst(counted, Expr.column(counted.schema(), table.key().size()), table, keys);
    }

    /** Each key with its count of rows. */
    private Plan counted(Keyed table) {
        return counts.computeIfAbsent(table, _ -> group(table.rows(), table.key(), List.of()));
    }

    /** Each key with its rows in the left table and in the right. One that can match nothing has a row for each. */
    private Plan sideBySide(Pairing join) {
        Plan left = counted(join.compared().getFirst());
        Plan right = counted(join.compared().getLast());
        List<Expr> columns = Expr.columns(left.schema().concat(right.schema()));
        int width = left.schema().size();
        List<Expr> equal = new ArrayList<>();
        List<Expr> result = new ArrayList<>();
        for (int part = 0; part < width - 1; part++) {
            List<Expr> pair = List.of(columns.get(part), columns.get(width + part));
            equal.add(Functions.call(join.strict().contains(part) ? "=" : "<=>", pair));
            result.add(Functions.call("coalesce", pair));
        }
        result.add(Functions.call("coalesce", columns.get(width - 1), ZERO));
        result.add(Functions.call("coalesce", columns.getLast(), ZERO));
        return project(new Plan.Join(JoinType.FULL, left, right, Expr.and(equal), Plan.Join.Hint.NONE), result);
    }

    /** Gives the keys, the count of rows, then each sum. */
    private static Plan group(Plan input, List<Expr> keys, List<Expr> summed) {
        List<AggregateCall> calls = new ArrayList<>(List.of(Aggregates.call("count", List.of(), false)));
        summed.forEach(value -> calls.add(Aggregates.call("sum", List.of(value), false)));
        List<String> names = new ArrayList<>(names("key", keys.size()));
        names.addAll(names("count", calls.size()));
        return new Plan.Aggregate(input, keys, calls, names);
    }

    private static List<String> names(String stem, int count) {
        return IntStream.range(0, count)
                .mapToObj(index -> index == 0 ? stem : stem + (index + 1))
                .toList();
    }

    private List<Batch> fetchFirst(Plan rows, Expr weight, Keyed key, int count) {
        List<SortKey> order = new ArrayList<>(List.of(SortKey.of(weight, true)));
        key.leading().forEach(part -> order.add(SortKey.of(part, false)));
        return fetch(new Plan.Limit(new Plan.Sort(rows, order), 0, count));
    }

    /** Returns a list that the run fills with a batch for each row. */
    private List<Batch> fetch(Plan plan) {
        List<Batch> rows = new ArrayList<>();
        Sink collect =
                Sink.of(batch -> IntStream.range(0, batch.rows()).forEach(row -> rows.add(batch.slice(row, row + 1))));
        writes.add(new Plan.Write(plan, new Destination.Client(collect)));
        return rows;
    }

    /** Shows the counted keys to the planner as a perfect sample. The table's other rows count as even. */
    private static Sample asSample(Keyed key, List<Batch> counted, int side, TableKeys table) {
        int width = key.key().size();
        RowCodec codec = new RowCodec(key.types());
        List<Sample.Piece> pieces = counted.stream()
                .filter(row -> at(row, width + side) > 0)
                .map(row -> new Sample.Piece(
                        codec.block(row.columns(0, width).gather(new int[SIGHTINGS], SIGHTINGS)),
                        (double) at(row, width + side) / SIGHTINGS,
                        false))
                .toList();
        return new Sample(pieces, (double) table.basis().rows(), 0);
    }

    private static Estimate total(List<Batch> rows, ToLongFunction<Batch> count) {
        return Estimate.exactly((double) rows.stream().mapToLong(count).sum());
    }

    private static Estimate exactly(Batch row, int column) {
        return Estimate.exactly((double) at(row, column));
    }

    /** Reads a count, or a boolean as 0 or 1. */
    private static long at(Batch row, int column) {
        return ((LongColumn) row.column(column)).values()[0];
    }
}
