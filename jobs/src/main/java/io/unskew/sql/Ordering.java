package io.unskew.sql;

import io.unskew.expr.Expr;
import io.unskew.expr.SortKey;
import io.unskew.plan.Plan;
import io.unskew.sql.HiveParser.ExprContext;
import io.unskew.sql.HiveParser.ExprsContext;
import io.unskew.sql.HiveParser.OrderingContext;
import io.unskew.sql.HiveParser.SortKeysContext;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** ORDER BY, DISTRIBUTE BY, SORT BY and LIMIT. CLUSTER BY is a DISTRIBUTE BY and a SORT BY. */
record Ordering(
        List<Key> orderBy,
        List<ExprContext> distributeBy,
        List<Key> sortBy,
        long offset,
        long limit,
        long limitPerKey) {
    static final long ALL = Plan.Distribute.ALL;
    static final Ordering NONE = new Ordering(List.of(), List.of(), List.of(), 0, ALL, ALL);

    record Key(ExprContext expr, boolean descending, boolean nullsFirst) {}

    static Ordering of(OrderingContext node) {
        if (node.clusterBy != null && (node.distributeBy != null || node.sortBy != null)) {
            throw SqlException.at(node, "CLUSTER BY is DISTRIBUTE BY and SORT BY in one. Use it or them.");
        }
        ExprsContext distributeBy = node.clusterBy != null ? node.clusterBy : node.distributeBy;
        List<Key> sortBy = node.clusterBy != null
                ? node.clusterBy.expr().stream()
                        .map(expr -> new Key(expr, false, false))
                        .toList()
                : keys(node.sortBy);
        long offset = node.offset == null ? 0 : Syntax.count(node.offset, ALL / 2);
        long limit = node.count == null ? ALL : Math.min(Syntax.count(node.count, ALL), ALL / 2);
        return new Ordering(
                keys(node.orderBy), distributeBy == null ? List.of() : distributeBy.expr(), sortBy, offset, limit, ALL);
    }

    static List<Key> keys(@Nullable SortKeysContext node) {
        return node == null
                ? List.of()
                : node.sortKey().stream()
                        .map(key -> new Key(
                                key.expr(),
                                key.DESC() != null,
                                key.NULLS() != null ? key.FIRST() != null : key.DESC() != null))
                        .toList();
    }

    boolean isEmpty() {
        return !arranges() && limit == ALL && limitPerKey == ALL;
    }

    boolean arranges() {
        return !orderBy.isEmpty() || !distributeBy.isEmpty() || !sortBy.isEmpty();
    }

    /** Every expression, in the order in which {@link #apply} takes their values. */
    List<ParserRuleContext> exprs() {
        List<ParserRuleContext> exprs = new ArrayList<>(distributeBy);
        Stream.concat(sortBy.stream(), orderBy.stream()).forEach(key -> exprs.add(key.expr()));
        return exprs;
    }

    /** @param groups the keys of a GROUP BY or DISTINCT, which order the rows that a bare LIMIT picks, as in Hive */
    Plan apply(Plan input, List<Expr> values, List<Expr> groups) {
        int sorted = distributeBy.size() + sortBy.size();
        List<SortKey> within = bound(sortBy, values.subList(distributeBy.size(), sorted));
        List<SortKey> total = bound(orderBy, values.subList(sorted, values.size()));
        if (total.isEmpty() && limit != ALL) {
            // Hive ends a LIMIT in one reducer that sorts again, so it gives the first rows overall.
            total = !within.isEmpty()
                    ? within
                    : groups.stream().map(key -> SortKey.of(key, false)).toList();
        }
        Plan plan = input;
        if (limitPerKey != ALL || (total.isEmpty() && sorted > 0)) {
            plan = new Plan.Distribute(plan, List.copyOf(values.subList(0, distributeBy.size())), within, limitPerKey);
        }
        if (!total.isEmpty()) {
            plan = new Plan.Sort(plan, total);
        }
        return limit == ALL ? plan : new Plan.Limit(plan, offset, limit);
    }

    private static List<SortKey> bound(List<Key> keys, List<Expr> values) {
        return IntStream.range(0, keys.size())
                .mapToObj(i -> new SortKey(
                        values.get(i), keys.get(i).descending(), keys.get(i).nullsFirst()))
                .toList();
    }
}
