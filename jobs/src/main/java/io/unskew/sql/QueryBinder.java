package io.unskew.sql;

import io.unskew.data.Batch;
import io.unskew.data.Column;
import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.data.Values;
import io.unskew.expr.Evaluator;
import io.unskew.expr.Expr;
import io.unskew.expr.Exprs;
import io.unskew.plan.Plan;
import io.unskew.sql.HiveParser.BranchContext;
import io.unskew.sql.HiveParser.ExprContext;
import io.unskew.sql.HiveParser.InsertContext;
import io.unskew.sql.HiveParser.NamedQueryContext;
import io.unskew.sql.HiveParser.NamesContext;
import io.unskew.sql.HiveParser.QueryContext;
import io.unskew.sql.HiveParser.RowContext;
import io.unskew.sql.HiveParser.TermContext;
import io.unskew.sql.HiveParser.WithContext;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Binds whole queries. A WITH query, and the source of several inserts, is one plan node however often it is read. */
public final class QueryBinder {
    /** The longest chain of joins, filters and other steps. The optimizer and the planner recurse this far. */
    private static final int MAX_STEPS = 400;

    /** The rows of a SELECT, or of one INSERT. */
    public record Output(Plan rows, @Nullable InsertContext target) {}

    /** Finds the rows of a view. */
    public interface Views {
        Views NONE = _ -> null;

        @Nullable
        Plan find(TableName name);
    }

    private final Environment environment;
    private final Views views;
    private final Deque<Map<String, Plan>> withs = new ArrayDeque<>();
    private final IdentityHashMap<Plan, Integer> heights = new IdentityHashMap<>();

    public QueryBinder(Environment environment, Views views) {
        this.environment = environment;
        this.views = views;
    }

    Environment environment() {
        return environment;
    }

    /** Binds a statement: a query, an insert, or several inserts from one source. */
    public List<Output> outputs(QueryContext node) {
        List<Output> outputs = within(
                node,
                () -> node.term(0).insert() == null && node.branch().isEmpty()
                        ? List.of(new Output(body(node, null), node.insert()))
                        : branches(node));
        outputs.forEach(output -> SqlException.blaming(node, () -> Scope.requireFlat(shallow(output.rows()))));
        return outputs;
    }

    /** The first insert is the query's term, and the others follow it. */
    private List<Output> branches(QueryContext node) {
        TermContext first = node.term(0);
        if (first.insert() == null || node.insert() != null || node.term().size() > 1) {
            throw SqlException.at(
                    node,
                    "several inserts are written FROM ... INSERT ... INSERT ..., with no UNION. Is a semicolon missing?");
        }
        Hints hints = Hints.of(
                Stream.concat(Stream.of(first.select()), node.branch().stream().map(BranchContext::select))
                        .toList());
        Scope source = new FromBinder(this, hints, null).bind(first.from());
        BiFunction<InsertContext, Select, Output> bind = (insert, select) ->
                new Output(new SelectBinder(this, new Block(source, null), select, insert).plan(), insert);
        List<Output> outputs = new ArrayList<>();
        outputs.add(
                bind.apply(first.insert(), Select.of(first.select(), first.filtering(), Ordering.of(node.ordering()))));
        for (BranchContext branch : node.branch()) {
            outputs.add(bind.apply(
                    branch.insert(), Select.of(branch.select(), branch.filtering(), Ordering.of(branch.ordering()))));
        }
        return outputs;
    }

    /** Binds a query that is part of something else. */
    public Plan plan(QueryContext node) {
        return plan(node, null);
    }

    private Plan plan(QueryContext node, @Nullable ExprBinder enclosing) {
        refuseInserts(node);
        return within(node, () -> shallow(body(node, enclosing)));
    }

    /** Binds a subquery in an expression. */
    Selection nested(QueryContext node, ExprBinder enclosing, Subquery.Use use) {
        TermContext term = node.term(0);
        if (node.term().size() > 1 || term.select() == null) {
            return Selection.of(plan(node, enclosing));
        }
        refuseInserts(node);
        return within(node, () -> {
            Ordering ordering = Ordering.of(node.ordering());
            Select select = Select.of(term.select(), term.filtering(), ordering);
            boolean limitIsMoot = use == Subquery.Use.EXISTS && ordering.limit() > 0 && ordering.offset() == 0;
            if (ordering.limit() == Ordering.ALL || limitIsMoot) {
                select = select.unordered(use == Subquery.Use.SCALAR);
            }
            return new SelectBinder(this, block(term, enclosing), select, term).nested(use);
        });
    }

    private <T> T within(QueryContext node, Supplier<T> work) {
        Map<String, Plan> named = new HashMap<>();
        withs.push(named);
        try {
            for (WithContext with : node.with()) {
                for (NamedQueryContext query : with.namedQuery()) {
                    String name = Syntax.name(query.name());
                    Plan rows = renamed(plan(query.subquery().query()), query.names());
                    if (named.put(name.toLowerCase(Locale.ROOT), rows) != null) {
                        throw SqlException.at(query, "WITH names %s twice.".formatted(name));
                    }
                }
            }
            return SqlException.blaming(node, work);
        } finally {
            withs.pop();
        }
    }

    private Plan body(QueryContext node, @Nullable ExprBinder enclosing) {
        Ordering ordering = Ordering.of(node.ordering());
        List<TermContext> terms = node.term();
        if (terms.size() == 1 && terms.getFirst().select() != null) {
            return term(terms.getFirst(), ordering, enclosing);
        }
        List<Plan> plans =
                terms.stream().map(term -> term(term, Ordering.NONE, enclosing)).toList();
        Plan rows = plans.size() == 1 ? plans.getFirst() : SetOperations.combine(plans, node.setOperator());
        return ordering.isEmpty()
                ? rows
                : new SelectBinder(this, new Block(Scope.of(rows, null), null), Select.all(ordering), node.ordering())
                        .plan();
    }

    private Plan term(TermContext node, Ordering ordering, @Nullable ExprBinder enclosing) {
        refuseInsert(node.insert());
        if (node.subquery() != null) {
            return plan(node.subquery().query(), enclosing);
        }
        if (node.VALUES() != null) {
            return values(node.row());
        }
        return new SelectBinder(
                        this, block(node, enclosing), Select.of(node.select(), node.filtering(), ordering), node)
                .plan();
    }

    private Block block(TermContext node, @Nullable ExprBinder enclosing) {
        FromBinder from = new FromBinder(this, Hints.of(List.of(node.select())), enclosing);
        return new Block(node.from() == null ? Scope.oneRow() : from.bind(node.from()), enclosing);
    }

    private Plan values(List<RowContext> nodes) {
        List<List<Expr>> rows =
                nodes.stream().map(row -> constants(row.exprs().expr())).toList();
        int width = rows.getFirst().size();
        for (int row = 0; row < rows.size(); row++) {
            if (rows.get(row).size() != width) {
                throw SqlException.at(
                        nodes.get(row),
                        "this row has %d values, and the first has %d."
                                .formatted(rows.get(row).size(), width));
            }
        }
        List<Type> types = SetOperations.commonTypes(
                rows.stream().map(row -> row.stream().map(Expr::type).toList()).toList());
        List<List<@Nullable Object>> values = new ArrayList<>();
        for (List<Expr> row : rows) {
            List<@Nullable Object> boxed = new ArrayList<>();
            SetOperations.cast(row, types)
                    .forEach(value -> boxed.add(literal(value).value()));
            values.add(boxed);
        }
        List<Field> fields = IntStream.range(0, width)
                .mapToObj(i -> new Field("col" + (i + 1), types.get(i)))
                .toList();
        return new Plan.Rows(new Schema(fields), values);
    }

    private List<Expr> constants(List<ExprContext> nodes) {
        return nodes.stream().<Expr>map(this::constant).toList();
    }

    /** Evaluates an expression that reads no table. */
    public Expr.Literal constant(ParserRuleContext node) {
        Expr value = new ExprBinder(this, new Block(Scope.oneRow(), null), "a constant").bind(node);
        return SqlException.blaming(node, () -> literal(value));
    }

    private static Expr.Literal literal(Expr value) {
        if (Exprs.fold(value) instanceof Expr.Literal literal) {
            return literal;
        }
        if (!value.inputs().isEmpty() || !Exprs.deterministic(value)) {
            throw new UnskewException("expected a constant.");
        }
        // Folding leaves what fails to run time, so run it to get the failure.
        Column result = Evaluator.of(value, 0).evaluate(new Batch(List.of(), 1));
        return new Expr.Literal(Values.get(value.type(), result, 0), value.type());
    }

    /** A WITH query hides a view or a table of the same name. */
    Scope named(TableName name, String alias) {
        for (Map<String, Plan> named : withs) {
            Plan rows = named.get(name.toString());
            if (rows != null) {
                return Scope.of(rows, alias);
            }
        }
        Plan view = views.find(name);
        return view != null ? Scope.of(view, alias) : Scope.of(environment.table(name.toString()), alias);
    }

    public static Plan renamed(Plan rows, @Nullable NamesContext node) {
        if (node == null) {
            return rows;
        }
        Schema schema = rows.schema();
        if (node.name().size() != schema.size()) {
            throw SqlException.at(
                    node,
                    "%d names are listed for %d columns.".formatted(node.name().size(), schema.size()));
        }
        return new Plan.Project(rows, Expr.columns(schema), Syntax.names(node));
    }

    private static void refuseInserts(QueryContext node) {
        refuseInsert(node.insert());
        refuseInsert(node.term(0).insert());
        node.branch().forEach(branch -> refuseInsert(branch.insert()));
    }

    private static void refuseInsert(@Nullable InsertContext node) {
        if (node != null) {
            throw SqlException.at(node, "INSERT cannot be part of a query.");
        }
    }

    private Plan shallow(Plan plan) {
        height(plan, 1);
        return plan;
    }

    private int height(Plan plan, int depth) {
        Integer known = heights.get(plan);
        int height = known == null ? 1 : known;
        if (depth + height > MAX_STEPS) {
            throw new UnskewException("this query chains more than %d steps. Store a part of it in a temporary table."
                    .formatted(MAX_STEPS));
        }
        if (known == null) {
            for (Plan input : plan.inputs()) {
                height = Math.max(height, 1 + height(input, depth + 1));
            }
            heights.put(plan, height);
        }
        return height;
    }
}
