package io.unskew.sql;

import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.expr.Aggregates;
import io.unskew.expr.Casts;
import io.unskew.expr.Expr;
import io.unskew.expr.Functions;
import io.unskew.sql.HiveParser.CallContext;
import io.unskew.sql.HiveParser.CaseContext;
import io.unskew.sql.HiveParser.CastContext;
import io.unskew.sql.HiveParser.ConjunctionContext;
import io.unskew.sql.HiveParser.ExprContext;
import io.unskew.sql.HiveParser.IntervalContext;
import io.unskew.sql.HiveParser.NameContext;
import io.unskew.sql.HiveParser.NestedQueryContext;
import io.unskew.sql.HiveParser.OperandContext;
import io.unskew.sql.HiveParser.ParenthesesContext;
import io.unskew.sql.HiveParser.PredicateContext;
import io.unskew.sql.HiveParser.PrimaryContext;
import io.unskew.sql.HiveParser.ReferenceContext;
import io.unskew.sql.HiveParser.SubqueryContext;
import io.unskew.sql.HiveParser.ValueContext;
import io.unskew.table.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Types the expressions of one clause, over the columns of its {@link Block}. */
final class ExprBinder {
    /** The select list's names, as a clause sees them. */
    interface Aliases {
        Aliases NONE = (_, _) -> null;

        /** @param column what the name means in the FROM clause, if anything; asking may fail as ambiguous */
        @Nullable
        Expr find(String name, Supplier<@Nullable Expr> column);
    }

    private final QueryBinder queries;
    private final Block block;
    private final String clause;
    private final boolean takesAggregates;
    private final Aliases aliases;
    private final List<String> aliasNames;
    private int depth;

    /** For a clause that works on single rows. */
    ExprBinder(QueryBinder queries, Block block, String clause) {
        this(queries, block, clause, false, Aliases.NONE, List.of());
    }

    ExprBinder(
            QueryBinder queries,
            Block block,
            String clause,
            boolean takesAggregates,
            Aliases aliases,
            List<String> aliasNames) {
        this.queries = queries;
        this.block = block;
        this.clause = clause;
        this.takesAggregates = takesAggregates;
        this.aliases = aliases;
        this.aliasNames = aliasNames;
    }

    Expr condition(ExprContext node) {
        Expr condition = bind(node);
        if (condition.type().equals(Type.VOID)) {
            return new Expr.Literal(null, Type.BOOLEAN);
        }
        if (!condition.type().equals(Type.BOOLEAN)) {
            throw SqlException.at(
                    node,
                    "%s needs a condition, but %s is of type %s."
                            .formatted(clause, Trees.text(node), condition.type()));
        }
        return condition;
    }

    List<Expr> bind(List<? extends ParserRuleContext> nodes) {
        List<Expr> exprs = new ArrayList<>();
        for (ParserRuleContext node : nodes) {
            exprs.add(bind(node));
        }
        return exprs;
    }

    Expr bind(ParserRuleContext tree) {
        ParserRuleContext node = Trees.only(tree);
        int levels = switch (node) {
            case PredicateContext tests -> tests.getChildCount() - 1;
            case ValueContext chain -> chain.operators.size();
            case OperandContext signed -> signed.signs.size();
            default -> 1;
        };
        depth += levels;
        if (depth > Parsing.MAX_NESTING + 1) {
            throw SqlException.at(node, Parsing.tooDeep());
        }
        try {
            return dispatch(node);
        } catch (UnskewException failure) {
            throw SqlException.at(node, failure);
        } finally {
            depth -= levels;
        }
    }

    private Expr dispatch(ParserRuleContext node) {
        return switch (node) {
            case ExprContext or -> Functions.call("or", bind(or.conjunction()));
            case ConjunctionContext and -> Functions.call("and", bind(and.predicate()));
            case PredicateContext predicate -> new Predicates(this).bind(predicate);
            case ValueContext chain -> new Arithmetic(this).bind(chain);
            case OperandContext operand -> new Arithmetic(this).bind(operand);
            case CaseContext choice -> choice(choice);
            case CastContext cast -> Casts.cast(bind(cast.expr()), Syntax.type(cast.type()));
            case NestedQueryContext nested ->
                subquery(
                        nested.EXISTS() != null ? Subquery.Use.EXISTS : Subquery.Use.SCALAR,
                        nested.subquery(),
                        List.of());
            case CallContext call -> call(call);
            case ReferenceContext reference -> {
                Expr column = reference(reference);
                Scope.requireFlat(Trees.text(reference), column.type());
                yield column;
            }
            case IntervalContext _ ->
                throw new UnskewException("an INTERVAL must be added to, or taken from, a date or timestamp.");
            case ParenthesesContext _ ->
                throw new UnskewException("a list in parentheses is not a value. Take the parentheses off.");
            default -> Objects.requireNonNull(Literals.of((PrimaryContext) node));
        };
    }

    private Expr choice(CaseContext node) {
        Expr subject = node.subject == null ? null : bind(node.subject);
        List<Expr> arguments = new ArrayList<>();
        for (int branch = 0; branch < node.whens.size(); branch++) {
            Expr when = bind(node.whens.get(branch));
            arguments.add(subject == null ? when : Functions.call("=", subject, when));
            arguments.add(bind(node.thens.get(branch)));
        }
        arguments.add(node.otherwise == null ? new Expr.Literal(null, Type.VOID) : bind(node.otherwise));
        return Functions.call("case", arguments);
    }

    Expr subquery(Subquery.Use use, SubqueryContext node, List<Expr> operands) {
        Selection rows = queries.nested(node.query(), this, use);
        int wanted = use == Subquery.Use.IN ? operands.size() : 1;
        if (use != Subquery.Use.EXISTS) {
            if (rows.width() != wanted) {
                throw SqlException.at(
                        node,
                        "this subquery must select %d column%s, not %d."
                                .formatted(wanted, wanted == 1 ? "" : "s", rows.width()));
            }
            Scope.requireFlat(rows.plan());
        }
        return block.add(
                new Subquery(use, rows, operands),
                use == Subquery.Use.SCALAR ? rows.plan().schema().type(0) : Type.BOOLEAN);
    }

    private Expr call(CallContext node) {
        String name = Sql.unquoteName(node.getStart().getText()).toLowerCase(Locale.ROOT);
        List<ExprContext> arguments =
                new ArrayList<>(node.exprs() == null ? List.of() : node.exprs().expr());
        arguments.addAll(node.expr());
        if (Aggregates.isAggregate(name)) {
            return aggregate(name, node, arguments);
        }
        if (name.equals("latest")) {
            return latest(arguments);
        }
        if (name.equals("extract") && node.FROM() != null && arguments.size() == 2) {
            return extract(arguments.getFirst().getText().toLowerCase(Locale.ROOT), bind(arguments.getLast()));
        }
        CallContext split = arguments.size() == 1 ? Arithmetic.split(arguments.getFirst()) : null;
        if (name.equals("size") && split != null) {
            return Functions.call("split_size", bind(split.exprs().expr()));
        }
        Type type = Syntax.plainType(name);
        Expr call = arguments.size() == 1 && type != null
                ? Casts.cast(bind(arguments.getFirst()), type)
                : Functions.call(name, bind(arguments));
        if (node.star != null || node.DISTINCT() != null) {
            throw new UnskewException("%s is not an aggregate, so it takes neither * nor DISTINCT.".formatted(name));
        }
        if (node.FROM() != null && !name.startsWith("substr")) {
            throw new UnskewException("%s(... FROM ...) is not supported.".formatted(name));
        }
        return call;
    }

    private static Expr extract(String field, Expr time) {
        return switch (field) {
            case "year", "quarter", "month", "day", "dayofweek", "hour", "minute", "second" ->
                Functions.call(field, time);
            case "week" -> Functions.call("weekofyear", time);
            default ->
                throw new UnskewException(
                        "EXTRACT takes year, quarter, month, week, day, dayofweek, hour, minute or second.");
        };
    }

    private Expr aggregate(String name, CallContext node, List<ExprContext> arguments) {
        if (!takesAggregates) {
            // Hive lets the WHERE clause of a subquery in HAVING name the enclosing query's aggregates.
            ExprBinder outer = block.enclosing();
            if (outer != null && outer.takesAggregates && clause.equals("WHERE")) {
                return block.borrow(outer.aggregate(name, node, arguments));
            }
            throw new UnskewException("%s is an aggregate, which cannot be used in %s.%s"
                    .formatted(name, clause, clause.equals("WHERE") ? " Use HAVING." : ""));
        }
        if ((node.star != null && (!name.equals("count") || node.DISTINCT() != null))
                || (node.star == null && arguments.isEmpty())) {
            throw new UnskewException("%s needs a value to work on. Only count(*) takes a star.".formatted(name));
        }
        ExprBinder rows = new ExprBinder(queries, block, "another aggregate");
        rows.depth = depth;
        return block.aggregate(Aggregates.call(name, rows.bind(arguments), node.DISTINCT() != null));
    }

    private Expr latest(List<ExprContext> arguments) {
        if (arguments.size() == 1 && Trees.only(arguments.getFirst()) instanceof ReferenceContext reference) {
            Scope.Column column = block.scope()
                    .require(qualifier(reference), Syntax.name(reference.name().getLast()));
            Table table = column.table();
            if (table != null) {
                int position = table.partitionColumns().indexOf(column.name());
                return new Expr.Literal(
                        queries.environment().latest(table, position),
                        table.partitionColumns().type(position));
            }
        }
        throw new UnskewException("latest takes one partition column of a table, as in ds = latest(ds).");
    }

    /** Takes {@code column}, {@code alias.column} and {@code database.table.column}. */
    static @Nullable String qualifier(ReferenceContext node) {
        List<NameContext> parts = node.name();
        return parts.size() == 1 ? null : Syntax.name(parts.get(parts.size() - 2));
    }

    /** Unlike {@link #bind}, lets a nested column through. */
    Expr reference(ReferenceContext node) {
        String qualifier = qualifier(node);
        String name = Syntax.name(node.name().getLast());
        Expr found = SqlException.blaming(node, () -> Optional.ofNullable(find(qualifier, name)))
                .orElse(null);
        if (found != null) {
            return found;
        }
        if (node.getText().matches("(?i)current_(date|timestamp)")) {
            return Functions.call(name.toLowerCase(Locale.ROOT));
        }
        ExprBinder owner = this;
        while (owner != null
                && qualifier != null
                && !owner.block.scope().aliases().contains(qualifier)) {
            owner = owner.block.enclosing();
        }
        Scope scope = (owner == null ? this : owner).block.scope();
        throw SqlException.at(node, SqlException.blaming(node, () -> scope.unknown(qualifier, name, aliasNames)));
    }

    private @Nullable Expr find(@Nullable String qualifier, String name) {
        Expr alias = qualifier == null ? aliases.find(name, () -> column(null, name)) : null;
        Expr found = alias != null ? alias : column(qualifier, name);
        if (found != null || (qualifier != null && block.scope().aliases().contains(qualifier))) {
            return found;
        }
        ExprBinder outer = block.enclosing();
        Expr column = outer == null ? null : outer.find(qualifier, name);
        return column == null ? null : block.borrow(column);
    }

    private @Nullable Expr column(@Nullable String qualifier, String name) {
        Scope.Column column = block.scope().find(qualifier, name);
        return column == null ? null : column.value();
    }
}
