package io.unskew.sql;

import io.unskew.expr.Expr;
import io.unskew.join.JoinType;
import io.unskew.plan.Plan;
import io.unskew.sql.HiveParser.ExprContext;
import io.unskew.sql.HiveParser.FromContext;
import io.unskew.sql.HiveParser.JoinContext;
import io.unskew.sql.HiveParser.SourceContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds a FROM clause. A comma is a cross join of the same precedence as any other, as in Hive. */
record FromBinder(
        QueryBinder queries, Hints hints, @Nullable ExprBinder enclosing) {
    private static final int MAX_TABLES = 200;

    Scope bind(FromContext node) {
        if (node.join().size() >= MAX_TABLES) {
            throw SqlException.at(
                    node, "a FROM clause may have at most %d tables. Break it into steps.".formatted(MAX_TABLES));
        }
        Scope scope = source(node.source());
        for (JoinContext join : node.join()) {
            Scope left = scope;
            Scope right = source(join.source());
            List<String> using = join.names() == null ? List.of() : Syntax.names(join.names());
            scope = SqlException.blaming(join, () -> join(left, type(join), right, join.expr(), using));
        }
        return scope;
    }

    Scope join(Scope left, JoinType type, Scope right, @Nullable ExprContext on, List<String> using) {
        Plan.Join.Hint hint = hints.between(left, right);
        if (!using.isEmpty()) {
            return left.joinUsing(type, right, using, hint);
        }
        Block pairs = new Block(left.cross(right), enclosing);
        Expr condition = on == null ? Expr.Literal.TRUE : new ExprBinder(queries, pairs, "ON").condition(on);
        if (on != null && pairs.uses(condition, Block.Slot.class)) {
            throw SqlException.at(
                    on, "a subquery, or a column of an enclosing query, is not supported in ON. Move it to WHERE.");
        }
        return left.join(type, right, condition, hint);
    }

    private static JoinType type(JoinContext node) {
        if (node.SEMI() != null) {
            return JoinType.SEMI;
        }
        if (node.ANTI() != null) {
            return JoinType.ANTI;
        }
        return switch (node.getStart().getType()) {
            case HiveParser.LEFT -> JoinType.LEFT;
            case HiveParser.RIGHT -> JoinType.RIGHT;
            case HiveParser.FULL -> JoinType.FULL;
            default -> JoinType.INNER;
        };
    }

    private Scope source(SourceContext node) {
        if (node.from() != null) {
            return bind(node.from());
        }
        String alias = node.alias == null ? null : Syntax.name(node.alias);
        if (node.subquery() != null) {
            return Scope.of(QueryBinder.renamed(queries.plan(node.subquery().query()), node.names()), alias);
        }
        TableName name = TableName.of(node.tableName());
        String qualifier = alias == null ? name.table() : alias;
        Scope scope = SqlException.blaming(node, () -> queries.named(name, qualifier));
        return node.names() == null ? scope : Scope.of(QueryBinder.renamed(scope.plan(), node.names()), qualifier);
    }
}
