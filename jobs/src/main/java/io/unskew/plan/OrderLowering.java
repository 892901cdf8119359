package io.unskew.plan;

import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.expr.Expr;
import io.unskew.expr.Exprs;
import io.unskew.expr.Projection;
import io.unskew.expr.SortKey;
import io.unskew.sort.FirstOfEachKey;
import io.unskew.sort.TopN;
import io.unskew.stage.Step;
import io.unskew.stage.Steps;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns sorts, distributions and limits into nodes. */
final class OrderLowering {
    private final Schema original;
    private final List<Expr> columns;
    private final List<Expr> keys;
    private final List<SortKey> order;
    private final String sortedBy;
    private final Node input;

    /** Gives each computed key a column, so that it is computed once, and a random one stays with its row. */
    private OrderLowering(Node source, List<Expr> keys, List<SortKey> order) {
        original = source.schema;
        columns = new ArrayList<>(Expr.columns(original));
        this.keys = keys.stream().map(this::column).toList();
        this.order = order.stream().map(term -> term.with(column(term.expr()))).toList();
        sortedBy = order.stream()
                .map(term -> Exprs.sql(term.expr(), original) + (term.descending() ? " DESC" : ""))
                .collect(Collectors.joining(", "));
        input = source.project(
                columns,
                original.concat(Node.unnamed(Projection.types(columns.subList(original.size(), columns.size())))));
    }

    private Expr column(Expr key) {
        if (!columns.contains(key)) {
            columns.add(key);
        }
        return new Expr.ColumnRef(columns.indexOf(key), key.type());
    }

    /** Keeps the rows from place {@code from} up to place {@code to} of an order, which may be empty. */
    static Node first(Node source, List<SortKey> order, long from, long to) {
        OrderLowering lowering = new OrderLowering(source, List.of(), order);
        Node input = lowering.input;
        List<Type> types = input.schema.types();
        String first = "the first %,d rows%s".formatted(to, order.isEmpty() ? "" : " by " + lowering.sortedBy);
        Step prune = order.isEmpty() ? new Steps.Limit(0, to) : new TopN(types, List.of(), lowering.order, to);
        List<Step> sort = order.isEmpty() ? List.of() : List.of(new Steps.Sort(types, lowering.order));
        Node gathered = new Node(
                new Op.Gather(sort, "take " + first),
                List.of(input.then(prune, "keep in each task only " + first)),
                input.schema);
        return lowering.restore(gathered.then(new Steps.Limit(from, to), ""));
    }

    static Node distribute(Node source, List<Expr> keys, List<SortKey> order, long limitPerKey) {
        if (keys.isEmpty() && limitPerKey != Plan.Distribute.ALL) {
            return first(source, order, 0, limitPerKey);
        }
        if (keys.isEmpty() && order.isEmpty()) {
            return source;
        }
        OrderLowering lowering = new OrderLowering(source, keys, order);
        String action = Stream.of(
                        keys.isEmpty() ? "" : "distribute by " + source.sql(keys),
                        order.isEmpty() ? "" : "sort by " + lowering.sortedBy)
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(" and "));
        return lowering.restore(
                limitPerKey == Plan.Distribute.ALL
                        ? lowering.shuffled(lowering.input, lowering.order, action)
                        : lowering.firstOfEachKey(limitPerKey, action));
    }

    private Node shuffled(Node rows, List<SortKey> by, String action) {
        return new Node(new Op.Order(keys, by, action), List.of(rows), rows.schema);
    }

    private Node firstOfEachKey(long limit, String action) {
        List<Expr> leading = order.stream()
                .map(SortKey::expr)
                .distinct()
                .limit(Set.copyOf(keys).size())
                .toList();
        boolean keysFirst = leading.containsAll(keys);
        List<SortKey> byKey = keysFirst
                ? order
                : Stream.concat(keys.stream().map(key -> SortKey.of(key, false)), order.stream())
                        .toList();
        List<Type> types = input.schema.types();
        String first = "the first %,d rows of each key".formatted(limit);
        Node pruned = input.then(new TopN(types, keys, byKey, limit), "keep in each task only " + first);
        Node kept = shuffled(pruned, byKey, action).then(new FirstOfEachKey(keys, limit), "take " + first);
        return keysFirst || order.isEmpty()
                ? kept
                : kept.then(new Steps.Sort(types, order), "put each file back in order of " + sortedBy);
    }

    private Node restore(Node node) {
        return node.project(Expr.columns(original), original);
    }
}
