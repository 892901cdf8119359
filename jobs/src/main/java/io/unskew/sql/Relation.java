package io.unskew.sql;

import io.unskew.data.UnskewException;
import io.unskew.expr.Expr;
import io.unskew.plan.Plan;
import io.unskew.sql.HiveParser.ExprContext;
import io.unskew.sql.HiveParser.WholeSelectContext;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A command's tables, joined and filtered. Every plan made from it shares the one node that reads them. */
public final class Relation {
    private final QueryBinder queries;
    private final Scope scope;

    Relation(QueryBinder queries, Scope scope) {
        this.queries = queries;
        this.scope = scope;
    }

    public Plan plan() {
        return scope.plan();
    }

    /** A grouping that selects {@code *} gives its keys. */
    public Plan select(Clauses.SelectClause clause) {
        WholeSelectContext items = clause.by() != null && clause.select().equals("*")
                ? Clauses.parse(clause.by(), "--by", HiveParser::wholeSelect)
                : Clauses.parse(clause.select(), "--select", HiveParser::wholeSelect);
        Ordering ordering = new Ordering(
                keys(clause.orderBy(), "--order-by"),
                list(clause.distributeBy(), "--distribute-by"),
                keys(clause.sortBy(), "--sort-by"),
                0,
                Objects.requireNonNullElse(clause.limit(), Ordering.ALL),
                Objects.requireNonNullElse(clause.limitPerKey(), Ordering.ALL));
        Select select = new Select(
                items.selectItem(),
                clause.distinct() || items.DISTINCT() != null,
                null,
                list(clause.by(), "--by"),
                clause.aggregate(),
                Clauses.expr(clause.having(), "--having"),
                ordering);
        return Scope.requireFlat(new SelectBinder(queries, new Block(scope, null), select, items).plan());
    }

    /** Binds the expressions of {@code --key} over {@link #plan}. */
    public List<Expr> exprs(String text) {
        Block block = new Block(scope, null);
        List<Expr> exprs = new ExprBinder(queries, block, "a key").bind(list(text, "--key"));
        if (exprs.stream().anyMatch(expr -> block.uses(expr, Subquery.class))) {
            throw new UnskewException("a subquery is not supported in a key.");
        }
        return exprs;
    }

    private static List<ExprContext> list(@Nullable String text, String option) {
        return text == null
                ? List.of()
                : Clauses.parse(text, option, HiveParser::wholeExprs).exprs().expr();
    }

    private static List<Ordering.Key> keys(@Nullable String text, String option) {
        return text == null
                ? List.of()
                : Ordering.keys(
                        Clauses.parse(text, option, HiveParser::wholeSortKeys).sortKeys());
    }
}
