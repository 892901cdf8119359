package io.unskew.sql;

import io.unskew.data.Schema;
import io.unskew.data.UnskewException;
import io.unskew.expr.AggregateCall;
import io.unskew.expr.Expr;
import io.unskew.plan.Plan;
import io.unskew.sql.HiveParser.ExprContext;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Binds one SELECT: first every clause over its {@link Block}, then the plan, in the order in which clauses apply. */
final class SelectBinder {
    private final QueryBinder queries;
    private final Block block;
    private final Select select;
    private final ParserRuleContext whole;
    private final Lowering lowering;
    private final List<Expr> where;
    private final SelectList list;
    private final List<String> names;
    private final List<Expr> keys = new ArrayList<>();
    private final List<Expr> having;
    private final List<Expr> arranged = new ArrayList<>();

    SelectBinder(QueryBinder queries, Block block, Select select, ParserRuleContext whole) {
        this.queries = queries;
        this.block = block;
        this.select = select;
        this.whole = whole;
        lowering = new Lowering(block);
        where = select.where() == null
                ? List.of()
                : new ExprBinder(queries, block, "WHERE")
                        .condition(select.where())
                        .conjuncts();
        ExprBinder items = new ExprBinder(queries, block, "SELECT", true, ExprBinder.Aliases.NONE, List.of());
        list = new SelectList(select.items(), items, block.scope(), whole);
        names = list.uniqueNames();
        select.groupBy().forEach(key -> keys.add(groupKey(key)));
        ExprBinder.Aliases groupedFirst = (name, column) -> {
            Expr alias = list.named(name);
            return alias == null || keys.contains(alias) || !keys.contains(column.get()) ? alias : null;
        };
        having = select.having() == null
                ? List.of()
                : binder("HAVING", true, groupedFirst)
                        .condition(select.having())
                        .conjuncts();
        List<ParserRuleContext> exprs = select.ordering().exprs();
        for (int index = 0; index < exprs.size(); index++) {
            arranged.add(sortKey(
                    exprs.get(index), index >= select.ordering().distributeBy().size()));
        }
    }

    private ExprBinder binder(String clause, boolean aggregates, ExprBinder.Aliases aliases) {
        return new ExprBinder(queries, block, clause, aggregates, aliases, names);
    }

    /**
     * Hive reads a number as a position or as a constant, by a setting. Where it accepts both readings they give the
     * same groups, so a number is a position whenever it can be one.
     */
    private Expr groupKey(ExprContext node) {
        Expr item = list.at(SelectList.position(node).orElse(0));
        if (item != null && !block.uses(item, Block.Aggregated.class)) {
            return item;
        }
        Expr key = binder("GROUP BY", false, (name, column) -> column.get() == null ? list.named(name) : null)
                .bind(node);
        if (block.uses(key, Block.Aggregated.class)) {
            throw SqlException.at(
                    node, "%s is an aggregate, which cannot be used in GROUP BY.".formatted(Trees.text(node)));
        }
        return key;
    }

    /** @param positional false in DISTRIBUTE BY, where a constant is the idiom for one file */
    private Expr sortKey(ParserRuleContext node, boolean positional) {
        OptionalLong position = SelectList.position(node);
        if (!positional || position.isEmpty()) {
            return binder("ORDER BY", true, (name, _) -> list.named(name)).bind(node);
        }
        Expr item = list.at(position.getAsLong());
        if (item == null) {
            throw SqlException.at(
                    node,
                    "there is no column %d. Positions run from 1 to %d.".formatted(position.getAsLong(), names.size()));
        }
        return item;
    }

    private boolean groups() {
        return select.aggregate() || !keys.isEmpty() || !block.aggregates().isEmpty();
    }

    Plan plan() {
        return finish(where, List.of(), List.of(), false);
    }

    /** Takes the conditions that read the enclosing query out of WHERE, and selects the columns that they need. */
    Selection nested(Subquery.Use use) {
        boolean exists = use == Subquery.Use.EXISTS;
        List<Expr> local = where.stream()
                .filter(term -> !block.uses(term, Block.Outer.class))
                .toList();
        List<Expr> correlated = where.stream()
                .filter(term -> block.uses(term, Block.Outer.class))
                .map(block::correlated)
                .toList();
        int from = block.scope().width();
        int width = exists ? 1 : names.size();
        boolean oneRow = groups() && keys.isEmpty();
        if (correlated.isEmpty()) {
            boolean always =
                    oneRow && select.having() == null && select.ordering().isEmpty();
            return new Selection(
                    finish(local, List.of(), List.of(), exists), width, List.of(), always ? List.of() : null);
        }
        if (!select.ordering().isEmpty()) {
            throw new UnskewException("LIMIT in a correlated subquery is not supported.");
        }
        if (!groups()) {
            List<Integer> read =
                    Expr.and(correlated).inputs().get(0, from).stream().boxed().toList();
            Schema schema = block.scope().plan().schema();
            List<Expr> carried =
                    read.stream().<Expr>map(index -> Expr.column(schema, index)).toList();
            IntUnaryOperator position =
                    index -> width + (index < from ? read.indexOf(index) : read.size() + index - from);
            List<Expr> correlation =
                    correlated.stream().map(term -> term.renumber(position)).toList();
            return new Selection(finish(local, List.of(), carried, exists), width, correlation, null);
        }
        Correlation by = Correlation.require(correlated, from, "a subquery that aggregates");
        if (oneRow && select.having() != null) {
            throw new UnskewException("HAVING with no GROUP BY in a correlated subquery is not supported.");
        }
        List<Expr> carried = new ArrayList<>(by.inner());
        carried.add(Expr.Literal.TRUE); // Null after an outer join where no group matched.
        Plan plan = finish(local, by.inner(), carried, exists);
        List<Expr> whenEmpty = exists || !oneRow
                ? List.of()
                : list.items().stream().map(item -> overNoRows(item.value())).toList();
        return new Selection(plan, width, by.conditions(width, width + carried.size()), oneRow ? whenEmpty : null);
    }

    private Expr overNoRows(Expr value) {
        return value.substitute(column -> {
            if (block.slot(column) instanceof Block.Aggregated(AggregateCall call)) {
                boolean counts = call.kind() == AggregateCall.Kind.COUNT
                        || call.kind() == AggregateCall.Kind.APPROX_COUNT_DISTINCT;
                return new Expr.Literal(counts ? 0L : null, call.type());
            }
            throw new UnskewException("a subquery in the select list of a correlated aggregate is not supported.");
        });
    }

    /**
     * @param moreKeys to group by as well
     * @param carried to select as well
     * @param exists whether a constant stands in for the select list
     */
    private Plan finish(List<Expr> conditions, List<Expr> moreKeys, List<Expr> carried, boolean exists) {
        blaming(select.where(), () -> lowering.filter(conditions));
        if (groups()) {
            blaming(
                    whole,
                    () -> lowering.group(
                            Stream.concat(keys.stream(), moreKeys.stream()).toList()));
        }
        blaming(select.having(), () -> lowering.filter(having));
        List<Expr> values = new ArrayList<>();
        if (exists) {
            values.add(Expr.Literal.TRUE);
        } else {
            list.items()
                    .forEach(item -> values.add(SqlException.blaming(item.node(), () -> lowering.lower(item.value()))));
        }
        values.addAll(lowering.lower(carried));
        int shown = values.size();

        Ordering ordering = select.ordering();
        List<ParserRuleContext> nodes = ordering.exprs();
        List<Expr> sortValues = new ArrayList<>();
        for (int index = 0; index < nodes.size(); index++) {
            Expr key = arranged.get(index);
            sortValues.add(SqlException.blaming(nodes.get(index), () -> selected(lowering.lower(key), values)));
            if (select.distinct() && values.size() > shown) {
                throw SqlException.at(nodes.get(index), "with DISTINCT, rows can only be ordered by what is selected.");
            }
        }
        boolean firstGroups = ordering.limit() != Ordering.ALL && !ordering.arranges();
        List<Expr> groupOrder = !firstGroups || select.distinct()
                ? List.of()
                : keys.stream()
                        .map(key -> selected(lowering.lower(key), values))
                        .toList();

        List<String> allNames = new ArrayList<>(ColumnNames.positional(values.size()));
        for (int index = 0; !exists && index < names.size(); index++) {
            allNames.set(index, names.get(index));
        }
        Plan plan = new Plan.Project(lowering.plan(), List.copyOf(values), allNames);
        List<Expr> columns = Expr.columns(plan.schema());
        if (select.distinct()) {
            plan = SetOperations.distinct(plan);
        }
        plan = ordering.apply(plan, sortValues, firstGroups && select.distinct() ? columns : groupOrder);
        return values.size() == shown
                ? plan
                : new Plan.Project(plan, columns.subList(0, shown), allNames.subList(0, shown));
    }

    /**
     * Rewrites a sort key to read the selected values, so that it sorts by the very {@code rand()} that is shown. The
     * other columns that it needs join the values.
     */
    private static Expr selected(Expr key, List<Expr> values) {
        Scope.requireFlat("to sort by", key.type());
        if (key instanceof Expr.Literal) {
            return key;
        }
        if (!values.contains(key)) {
            if (key instanceof Expr.Call call) {
                return new Expr.Call(
                        call.function(),
                        call.arguments().stream()
                                .map(part -> selected(part, values))
                                .toList(),
                        call.type());
            }
            values.add(key);
        }
        return new Expr.ColumnRef(values.indexOf(key), key.type());
    }

    private void blaming(@Nullable ParserRuleContext node, Runnable work) {
        try {
            work.run();
        } catch (UnskewException failure) {
            throw SqlException.at(node == null ? whole : node, failure);
        }
    }
}
