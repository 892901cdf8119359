package io.unskew.plan;

import io.unskew.data.Schema;
import io.unskew.expr.AggregateCall;
import io.unskew.expr.Expr;
import io.unskew.expr.SortKey;
import io.unskew.table.TableScan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Makes every node give only the columns that are used, and drops each sort whose order nothing can see. */
final class ColumnPruning {
    private final Forest forest;
    private final Map<Forest.Tree, BitSet> wanted = new HashMap<>();
    private final Set<Forest.Tree> wantedInOrder = new HashSet<>();

    ColumnPruning(Forest forest) {
        this.forest = forest;
    }

    void run() {
        for (Forest.Tree root : forest.roots()) {
            wanted.put(root, root.columns);
            wantedInOrder.add(root);
        }
        for (Forest.Tree tree : forest.parentsFirst()) {
            BitSet columns = wanted.get(tree);
            if (columns != null) {
                tree.plan = prune(tree.plan, columns, wantedInOrder.contains(tree));
                tree.columns = columns;
            }
        }
    }

    /** Keeps some columns of a plan that gives just the {@code present} ones of the same original columns. */
    static Plan narrow(Plan plan, BitSet present, BitSet needed) {
        if (present.equals(needed)) {
            return plan;
        }
        Schema schema = plan.schema();
        List<Integer> kept = needed.stream().map(positions(present)).boxed().toList();
        return new Plan.Project(
                plan,
                kept.stream().<Expr>map(column -> Expr.column(schema, column)).toList(),
                schema.select(kept).names());
    }

    /** Returns a plan of exactly the needed columns, in their order. */
    private Plan prune(Plan plan, BitSet needed, boolean ordered) {
        return switch (plan) {
            case Plan.Scan(TableScan scan) ->
                new Plan.Scan(new TableScan(scan.table(), pick(scan.columns(), needed), scan.filter()));
            case Plan.Rows rows -> rows(rows, needed, ordered);
            case Plan.Project project -> {
                List<Expr> exprs = pick(project.exprs(), needed);
                BitSet read = with(new BitSet(), exprs);
                yield new Plan.Project(
                        prune(project.input(), read, ordered), renumber(exprs, read), pick(project.names(), needed));
            }
            case Plan.Filter filter -> {
                BitSet read = with(needed, List.of(filter.condition()));
                yield narrow(
                        new Plan.Filter(
                                prune(filter.input(), read, ordered),
                                filter.condition().renumber(positions(read))),
                        read,
                        needed);
            }
            case Plan.Sort sort
            when ordered -> {
                BitSet read =
                        with(needed, sort.order().stream().map(SortKey::expr).toList());
                yield narrow(
                        new Plan.Sort(prune(sort.input(), read, false), renumberOrder(sort.order(), read)),
                        read,
                        needed);
            }
            case Plan.Distribute by
            when ordered || by.limitPerKey() != Plan.Distribute.ALL -> {
                BitSet read = with(
                        with(needed, by.keys()),
                        by.order().stream().map(SortKey::expr).toList());
                yield narrow(
                        new Plan.Distribute(
                                prune(by.input(), read, false),
                                renumber(by.keys(), read),
                                renumberOrder(by.order(), read),
                                by.limitPerKey()),
                        read,
                        needed);
            }
            case Plan.Sort _, Plan.Distribute _ -> prune(plan.inputs().getFirst(), needed, false);
            case Plan.Limit _, Plan.Write _ ->
                plan.with(List.of(prune(plan.inputs().getFirst(), needed, true)));
            case Plan.Union union ->
                union.with(union.inputs().stream()
                        .map(input -> prune(input, needed, false))
                        .toList());
            case Plan.Aggregate aggregate -> aggregate(aggregate, needed);
            case Plan.Join join -> join(join, needed);
        };
    }

    private Plan rows(Plan.Rows rows, BitSet needed, boolean ordered) {
        Schema schema = new Schema(pick(rows.schema().fields(), needed));
        Forest.Use use = forest.use(rows);
        if (use == null) {
            List<List<@Nullable Object>> values = new ArrayList<>();
            for (List<@Nullable Object> row : rows.rows()) {
                values.add(ColumnPruning.<@Nullable Object>pick(row, needed));
            }
            return new Plan.Rows(schema, values);
        }
        wanted.computeIfAbsent(use.tree(), _ -> new BitSet()).or(needed);
        if (ordered) {
            wantedInOrder.add(use.tree());
        }
        return forest.standIn(schema, new Forest.Use(use.tree(), needed));
    }

    private Plan aggregate(Plan.Aggregate aggregate, BitSet needed) {
        int keys = aggregate.keys().size();
        BitSet kept = with(needed, List.of());
        kept.set(0, keys);
        if (kept.isEmpty()) {
            return new Plan.Rows(Schema.EMPTY, List.of(new ArrayList<>()));
        }
        List<AggregateCall> calls = pick(aggregate.calls(), kept.get(keys, kept.length()));
        BitSet read = with(
                with(new BitSet(), aggregate.keys()),
                calls.stream().flatMap(call -> call.arguments().stream()).toList());
        Plan pruned = new Plan.Aggregate(
                prune(aggregate.input(), read, false),
                renumber(aggregate.keys(), read),
                calls.stream()
                        .map(call -> call.with(renumber(call.arguments(), read)))
                        .toList(),
                pick(aggregate.names(), kept));
        return narrow(pruned, kept, needed);
    }

    private Plan join(Plan.Join join, BitSet needed) {
        int leftWidth = join.left().schema().size();
        BitSet read = with(needed, List.of(join.condition()));
        BitSet left = read.get(0, leftWidth);
        BitSet right = read.get(leftWidth, Math.max(leftWidth, read.length()));
        Plan pruned = new Plan.Join(
                join.type(),
                prune(join.left(), left, false),
                prune(join.right(), right, false),
                join.condition().renumber(positions(read)),
                join.hint());
        return narrow(pruned, join.type().pairs() ? read : left, needed);
    }

    private static BitSet with(BitSet columns, List<Expr> readers) {
        BitSet all = (BitSet) columns.clone();
        readers.forEach(reader -> all.or(reader.inputs()));
        return all;
    }

    private static IntUnaryOperator positions(BitSet kept) {
        int[] columns = kept.stream().toArray();
        return column -> Arrays.binarySearch(columns, column);
    }

    private static List<Expr> renumber(List<Expr> exprs, BitSet kept) {
        IntUnaryOperator positions = positions(kept);
        return exprs.stream().map(expr -> expr.renumber(positions)).toList();
    }

    private static List<SortKey> renumberOrder(List<SortKey> order, BitSet kept) {
        IntUnaryOperator positions = positions(kept);
        return order.stream()
                .map(key -> key.with(key.expr().renumber(positions)))
                .toList();
    }

    private static <T extends @Nullable Object> List<T> pick(List<T> items, BitSet indexes) {
        List<T> picked = new ArrayList<>();
        indexes.stream().forEach(index -> picked.add(items.get(index)));
        return picked;
    }
}
