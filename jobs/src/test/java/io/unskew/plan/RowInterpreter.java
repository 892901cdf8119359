package io.unskew.plan;

import io.unskew.data.Batch;
import io.unskew.data.Type;
import io.unskew.data.Values;
import io.unskew.expr.Evaluator;
import io.unskew.expr.Expr;
import io.unskew.expr.SortKey;
import io.unskew.join.JoinType;
import io.unskew.table.TableScan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs a plan over lists of bigints in the most literal way. A scan applies its hint, so a wrong hint loses rows. */
record RowInterpreter(Map<String, List<List<Object>>> tables) {
    List<List<Object>> run(Plan plan) {
        List<List<Object>> input =
                plan.inputs().isEmpty() ? List.of() : run(plan.inputs().getFirst());
        return switch (plan) {
            case Plan.Scan(TableScan scan) ->
                tables.get(scan.table().name()).stream()
                        .filter(row -> holds(scan.filter(), row))
                        .map(row -> scan.columns().stream().map(row::get).toList())
                        .toList();
            case Plan.Rows rows -> rows.rows();
            case Plan.Filter filter ->
                input.stream().filter(row -> holds(filter.condition(), row)).toList();
            case Plan.Project project ->
                input.stream().map(row -> values(project.exprs(), row)).toList();
            case Plan.Join join -> join(join, input, run(join.right()));
            case Plan.Aggregate aggregate -> count(aggregate, input);
            case Plan.Sort sort ->
                input.stream()
                        .sorted(Comparator.comparing(row -> values(
                                        sort.order().stream().map(SortKey::expr).toList(), row)
                                .toString()))
                        .toList();
            case Plan.Limit limit ->
                input.stream().skip(limit.offset()).limit(limit.count()).toList();
            case Plan.Union union ->
                Stream.concat(input.stream(), union.inputs().stream().skip(1).flatMap(each -> run(each).stream()))
                        .toList();
            case Plan.Distribute _, Plan.Write _ -> input;
        };
    }

    private static List<List<Object>> join(Plan.Join join, List<List<Object>> left, List<List<Object>> right) {
        List<List<Object>> rows = new ArrayList<>();
        BitSet matched = new BitSet();
        for (List<Object> row : left) {
            int[] partners = IntStream.range(0, right.size())
                    .filter(i -> holds(join.condition(), concat(row, right.get(i))))
                    .toArray();
            Arrays.stream(partners).forEach(matched::set);
            if (!join.type().pairs()) {
                rows.addAll((partners.length > 0) == (join.type() == JoinType.SEMI) ? List.of(row) : List.of());
            } else if (partners.length == 0 && join.type().keepsLeft()) {
                rows.add(concat(row, Collections.nCopies(join.right().schema().size(), null)));
            } else {
                Arrays.stream(partners).forEach(i -> rows.add(concat(row, right.get(i))));
            }
        }
        for (int i = matched.nextClearBit(0);
                join.type().keepsRight() && i < right.size();
                i = matched.nextClearBit(i + 1)) {
            rows.add(concat(Collections.nCopies(join.left().schema().size(), null), right.get(i)));
        }
        return rows;
    }

    /** Every call is a count. */
    private static List<List<Object>> count(Plan.Aggregate aggregate, List<List<Object>> input) {
        Map<List<Object>, List<List<Object>>> groups =
                new HashMap<>(input.stream().collect(Collectors.groupingBy(row -> values(aggregate.keys(), row))));
        if (aggregate.keys().isEmpty()) {
            groups.putIfAbsent(List.of(), List.of());
        }
        return groups.entrySet().stream()
                .map(group -> concat(
                        group.getKey(),
                        aggregate.calls().stream()
                                .<Object>map(call -> group.getValue().stream()
                                        .filter(row ->
                                                !values(call.arguments(), row).contains(null))
                                        .count())
                                .toList()))
                .toList();
    }

    private static List<Object> concat(List<Object> a, List<Object> b) {
        return Stream.concat(a.stream(), b.stream()).toList();
    }

    private static boolean holds(Expr condition, List<Object> row) {
        return Objects.equals(values(List.of(condition), row).getFirst(), true);
    }

    private static List<Object> values(List<Expr> exprs, List<Object> row) {
        Batch batch = Values.batch(Collections.nCopies(row.size(), Type.BIGINT), List.of(row));
        return exprs.stream()
                .map(expr -> Values.get(expr.type(), Evaluator.of(expr, 0).evaluate(batch), 0))
                .toList();
    }
}
