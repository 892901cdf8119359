package io.unskew.plan;

import io.unskew.expr.AggregateCall;
import io.unskew.expr.Expr;
import io.unskew.expr.Exprs;
import io.unskew.table.TableScan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Folds constants, and moves each filter as near to the scans as its meaning allows. A term that can fail never moves
 * to where it would see more rows: a copy that cannot fail goes ahead of it instead.
 */
final class FilterPushdown {
    /** How much a term may grow by passing one projection; without a cap, nested subqueries could double it each time. */
    private static final int MOST_GROWTH = 200;

    private final Forest forest;
    private final Consumer<String> notes;
    private final Map<Forest.Tree, List<List<Expr>>> wanted = new HashMap<>();

    FilterPushdown(Forest forest, Consumer<String> notes) {
        this.forest = forest;
        this.notes = notes;
    }

    void run() {
        for (Forest.Tree tree : forest.parentsFirst()) {
            List<List<Expr>> parents = wanted.get(tree);
            List<Expr> terms = parents == null ? List.of() : Conditions.terms(Conditions.anyOf(parents));
            if (Exprs.size(Expr.and(terms)) > 10 * MOST_GROWTH) {
                terms = List.of();
            }
            tree.plan = push(OuterJoins.tighten(tree.plan, terms, notes), terms);
        }
    }

    /** Returns the plan filtered by terms, none of which is {@link Conditions#pinned}. */
    private Plan push(Plan plan, List<Expr> terms) {
        Forest.Use use = forest.use(plan);
        if (use != null) {
            wanted.computeIfAbsent(use.tree(), _ -> new ArrayList<>())
                    .addFirst(terms.stream().map(Exprs::attempt).toList());
            return Conditions.filter(plan, terms);
        }
        return switch (plan) {
            case Plan.Scan scan -> scan(scan.scan(), terms);
            case Plan.Rows _ -> Conditions.filter(plan, terms);
            case Plan.Filter filter -> {
                List<Expr> all = Conditions.terms(filter.condition());
                Plan input = OuterJoins.tighten(filter.input(), all, notes);
                all.addAll(terms);
                yield pass(input, all, term -> Conditions.pinned(term) ? null : term, UnaryOperator.identity());
            }
            case Plan.Project project -> {
                List<Expr> exprs = fold(project.exprs());
                yield pass(
                        project.input(),
                        terms,
                        term -> inline(term, exprs),
                        input -> new Plan.Project(input, exprs, project.names()));
            }
            case Plan.Aggregate aggregate -> aggregate(aggregate, terms);
            case Plan.Join join -> new JoinFilters(join, terms, this::push).result();
            case Plan.Union union ->
                union.with(
                        union.inputs().stream().map(input -> push(input, terms)).toList());
            case Plan.Sort sort -> sort.over(push(sort.input(), terms));
            case Plan.Distribute by when by.limitPerKey() == Plan.Distribute.ALL -> by.over(push(by.input(), terms));
            case Plan.Unary barrier -> Conditions.filter(barrier.over(push(barrier.input(), List.of())), terms);
        };
    }

    /** Moves terms below a node. {@code lower} gives a term over the node's input, or null if it must stay above. */
    private Plan pass(Plan input, List<Expr> terms, Function<Expr, @Nullable Expr> lower, UnaryOperator<Plan> node) {
        List<Expr> below = new ArrayList<>();
        List<Expr> above = new ArrayList<>();
        for (Expr term : terms) {
            Expr lowered = lower.apply(term);
            boolean moves = lowered != null && (above.isEmpty() || Conditions.movesAmongJoins(term));
            if (lowered != null) {
                below.addAll(Conditions.terms(moves ? lowered : Exprs.attempt(lowered)));
            }
            if (!moves) {
                above.add(term);
            }
        }
        return Conditions.filter(node.apply(push(input, below)), above);
    }

    private Plan aggregate(Plan.Aggregate aggregate, List<Expr> terms) {
        List<Expr> keys = fold(aggregate.keys());
        List<AggregateCall> calls = aggregate.calls().stream()
                .map(call -> call.with(fold(call.arguments())))
                .toList();
        // A term could tell -0.0 from 0.0, which are one group.
        Predicate<Expr> onKeys = term -> !keys.isEmpty()
                && term.inputs().stream()
                        .allMatch(column ->
                                column < keys.size() && !keys.get(column).type().isFloating());
        return pass(
                aggregate.input(),
                terms,
                term -> onKeys.test(term) ? inline(term, keys) : null,
                input -> new Plan.Aggregate(input, keys, calls, aggregate.names()));
    }

    private static Plan scan(TableScan scan, List<Expr> terms) {
        if (terms.stream().anyMatch(Expr.Literal.class::isInstance)) {
            return new Plan.Rows(scan.schema(), List.of());
        }
        Set<Expr> hint = new LinkedHashSet<>(scan.filter().conjuncts());
        terms.forEach(term -> hint.add(Exprs.attempt(term).renumber(scan.columns()::get)));
        return Conditions.filter(
                new Plan.Scan(new TableScan(scan.table(), scan.columns(), Expr.and(List.copyOf(hint)))), terms);
    }

    private static @Nullable Expr inline(Expr term, List<Expr> columns) {
        Expr inlined = term.substitute(column -> columns.get(column.index()));
        return Conditions.pinned(inlined) || Exprs.size(inlined) > Exprs.size(term) + MOST_GROWTH ? null : inlined;
    }

    private static List<Expr> fold(List<Expr> exprs) {
        return exprs.stream().map(Exprs::fold).toList();
    }
}
