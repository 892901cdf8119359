package io.unskew.sql;

import io.unskew.data.UsageException;
import io.unskew.join.JoinType;
import io.unskew.sql.HiveParser.ExprContext;
import io.unskew.table.Table;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Binds a command's options as the clauses of a query. Each is parsed on its own, so none can spill into another. */
public final class Clauses {
    public record Source(String alias, Table table) {}

    /** Joins the next table. With neither {@code on} nor {@code using}, every pair of rows matches. */
    public record JoinClause(JoinType type, @Nullable String on, List<String> using) {}

    /** @param aggregate whether to aggregate even with no {@code by} */
    public record SelectClause(
            String select,
            boolean distinct,
            @Nullable String by,
            boolean aggregate,
            @Nullable String having,
            @Nullable String orderBy,
            @Nullable String distributeBy,
            @Nullable String sortBy,
            @Nullable Long limit,
            @Nullable Long limitPerKey) {}

    private Clauses() {}

    /** @param joins one for each source after the first */
    public static Relation from(
            List<Source> sources, List<JoinClause> joins, @Nullable String where, Environment environment) {
        QueryBinder queries = new QueryBinder(environment, QueryBinder.Views.NONE);
        FromBinder from = new FromBinder(queries, Hints.NONE, null);
        Scope scope = Scope.of(sources.getFirst().table(), sources.getFirst().alias());
        for (int index = 1; index < sources.size(); index++) {
            JoinClause join = joins.get(index - 1);
            Scope right =
                    Scope.of(sources.get(index).table(), sources.get(index).alias());
            scope = from.join(scope, join.type(), right, expr(join.on(), "--on"), join.using());
        }
        ExprContext condition = expr(where, "--where");
        if (condition != null) {
            Block block = new Block(scope, null);
            Lowering filtered = new Lowering(block);
            filtered.filter(
                    new ExprBinder(queries, block, "WHERE").condition(condition).conjuncts());
            scope = scope.over(filtered.plan());
        }
        return new Relation(queries, scope);
    }

    static @Nullable ExprContext expr(@Nullable String text, String option) {
        return text == null ? null : parse(text, option, HiveParser::wholeExpr).expr();
    }

    /** An option that does not parse is wrong usage, whatever the tables hold. */
    static <T> T parse(String text, String option, Function<HiveParser, T> rule) {
        try {
            return Parsing.parse(Fragment.of(text, option), rule);
        } catch (SqlException mistake) {
            throw new UsageException(String.valueOf(mistake.getMessage()));
        }
    }
}
