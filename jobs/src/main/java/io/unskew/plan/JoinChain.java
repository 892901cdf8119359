package io.unskew.plan;

import io.unskew.data.Schema;
import io.unskew.expr.Expr;
import io.unskew.expr.JoinKey;
import io.unskew.join.JoinType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Inner joins that may be done in any order. The largest table goes first, and the others follow one at a time, each
 * by a key where it has one. Terms count columns over all the tables, as written.
 */
final class JoinChain {
    /** An equality between a table and the tables joined before it. */
    private record Link(Expr own, Expr partner) {}

    /** A term, with the tables that it reads. */
    private record Term(Expr expr, BitSet tables) {}

    private final List<Plan> tables = new ArrayList<>();
    private final List<Integer> tableOfColumn = new ArrayList<>();
    private final List<Term> terms = new ArrayList<>();
    private final ToDoubleFunction<Plan> size;
    private final Plan written;
    private boolean crosses;

    /** {@code inner} rewrites each table. */
    JoinChain(Plan root, UnaryOperator<Plan> inner, ToDoubleFunction<Plan> size) {
        this.size = size;
        written = flatten(root, inner);
    }

    private Plan flatten(Plan plan, UnaryOperator<Plan> inner) {
        if (!JoinOrder.isFree(plan)) {
            tableOfColumn.addAll(Collections.nCopies(plan.schema().size(), tables.size()));
            tables.add(inner.apply(plan));
            return tables.getLast();
        }
        Plan.Join join = (Plan.Join) plan;
        int offset = tableOfColumn.size();
        Plan left = flatten(join.left(), inner);
        int leftWidth = tableOfColumn.size() - offset;
        Plan right = flatten(join.right(), inner);
        crosses |= join.condition().conjuncts().stream()
                .noneMatch(term -> JoinKey.of(term, leftWidth).isPresent());
        for (Expr term : join.condition().renumber(column -> column + offset).conjuncts()) {
            terms.add(new Term(term, tablesOf(term)));
        }
        return join.with(List.of(left, right));
    }

    Plan ordered() {
        if (tables.size() < 3) {
            return written;
        }
        int largest = IntStream.range(0, tables.size())
                .reduce((a, b) -> size(b) > size(a) ? b : a)
                .orElseThrow();
        // The planner streams the larger side of each join, so the first two tables need no swapping.
        if (!crosses && largest < 2) {
            return written;
        }
        List<Integer> order = new ArrayList<>(List.of(largest));
        BitSet joined = new BitSet();
        joined.set(largest);
        Set<Expr> lastKey = new HashSet<>();
        while (order.size() < tables.size()) {
            Map<Integer, List<Link>> links = new HashMap<>();
            Function<Integer, List<Link>> linksOf = table -> links.computeIfAbsent(table, _ -> links(table, joined));
            int next = IntStream.range(0, tables.size())
                    .filter(table -> !joined.get(table))
                    .boxed()
                    .min(preference(linksOf, lastKey))
                    .orElseThrow();
            if (!continuesKey(linksOf.apply(next), lastKey)) {
                lastKey.clear();
            }
            linksOf.apply(next).forEach(link -> lastKey.addAll(List.of(link.own(), link.partner())));
            order.add(next);
            joined.set(next);
        }
        return build(order);
    }

    /**
     * Best is a table with a key; then one on the key of the last join, which adds no job; then one that a larger table
     * looks up, which is unlikely to multiply rows; then a filtered one; then the smallest.
     */
    private Comparator<Integer> preference(Function<Integer, List<Link>> links, Set<Expr> lastKey) {
        return Comparator.comparing((Integer table) -> links.apply(table).isEmpty())
                .thenComparing(table -> !continuesKey(links.apply(table), lastKey))
                .thenComparing(table -> links.apply(table).stream()
                        .flatMapToInt(link -> tablesOf(link.partner()).stream())
                        .noneMatch(other -> size(other) >= size(table)))
                .thenComparing(table -> !(tables.get(table) instanceof Plan.Filter))
                .thenComparingDouble(this::size);
    }

    private static boolean continuesKey(List<Link> links, Set<Expr> key) {
        return links.stream().allMatch(link -> key.contains(link.partner()));
    }

    private List<Link> links(int table, BitSet joined) {
        List<Link> links = new ArrayList<>();
        for (Term term : terms) {
            if (term.tables().get(table)
                    && term.tables().stream().allMatch(other -> other == table || joined.get(other))) {
                int width = tableOfColumn.size();
                JoinKey.of(
                                term.expr()
                                        .renumber(
                                                column -> tableOfColumn.get(column) == table ? column + width : column),
                                width)
                        .ifPresent(key -> links.add(new Link(key.right(), key.left())));
            }
        }
        return links;
    }

    private Plan build(List<Integer> order) {
        int[] position = new int[tableOfColumn.size()];
        int placed = 0;
        for (int table : order) {
            for (int column = 0; column < position.length; column++) {
                if (tableOfColumn.get(column) == table) {
                    position[column] = placed++;
                }
            }
        }
        List<Term> waiting = new ArrayList<>(terms);
        Plan plan = tables.get(order.getFirst());
        for (int step = 1; step < order.size(); step++) {
            List<Integer> present = order.subList(0, step + 1);
            Predicate<Term> ready = term -> term.tables().stream().allMatch(present::contains);
            Expr condition =
                    Expr.and(waiting.stream().filter(ready).map(Term::expr).toList());
            waiting.removeIf(ready);
            plan = new Plan.Join(
                    JoinType.INNER,
                    plan,
                    tables.get(order.get(step)),
                    condition.renumber(column -> position[column]),
                    Plan.Join.Hint.NONE);
        }
        Schema schema = written.schema();
        return new Plan.Project(
                plan,
                Expr.columns(schema).stream()
                        .map(column -> column.renumber(index -> position[index]))
                        .toList(),
                schema.names());
    }

    private BitSet tablesOf(Expr expr) {
        BitSet read = new BitSet();
        expr.inputs().stream().forEach(column -> read.set(tableOfColumn.get(column)));
        return read;
    }

    private double size(int table) {
        return size.applyAsDouble(tables.get(table));
    }
}
