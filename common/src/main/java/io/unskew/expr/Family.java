package io.unskew.expr;

import io.unskew.data.Batch;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Some related functions, by name, and the ways to define one. */
final class Family {
    /** An expression of at most this many parts costs less to compute twice than to hide from the optimizer. */
    private static final int REPEATABLE_SIZE = 12;

    private final Map<String, Definition> definitions = new LinkedHashMap<>();

    Map<String, Definition> definitions() {
        return definitions;
    }

    void add(Definition definition) {
        definitions.put(definition.signature().name(), definition);
    }

    void alias(String name, String... others) {
        for (String other : others) {
            definitions.put(other, Objects.requireNonNull(definitions.get(name)));
        }
    }

    /** A strict function over whole columns. */
    void columns(
            String signature, String summary, Definition.@Nullable Binder binder, Function<Expr.Call, Kernel> kernel) {
        add(new Definition(new Signature(signature), summary, binder, kernel, true));
    }

    /** A strict function of one row. */
    void rows(String signature, String summary, Consumer<Row> body) {
        rows(signature, summary, null, body);
    }

    void rows(String signature, String summary, Definition.@Nullable Binder binder, Consumer<Row> body) {
        columns(signature, summary, binder, call -> new Row(call, true, body));
    }

    /** A strict function of one row, with state of its own for each call. */
    void stateful(String signature, String summary, Definition.@Nullable Binder binder, Supplier<Consumer<Row>> body) {
        columns(signature, summary, binder, call -> new Row(call, true, body.get()));
    }

    /** A function of one row that also sees null arguments. */
    void nullAware(String signature, String summary, Definition.@Nullable Binder binder, Consumer<Row> body) {
        add(new Definition(new Signature(signature), summary, binder, call -> new Row(call, false, body), false));
    }

    /** A function that has no kernel of its own. */
    void rewritten(String signature, String summary, Definition.Binder binder) {
        add(new Definition(new Signature(signature), summary, binder, null, false));
    }

    /**
     * A function that is written with others and names its first argument more than once. If that argument is large
     * or random the call stays whole, so that it is computed once.
     */
    void expanded(String signature, String summary, Function<List<Expr>, Expr> expansion) {
        Definition.Binder binder = (name, arguments) -> Exprs.size(arguments.getFirst()) <= REPEATABLE_SIZE
                        && Exprs.deterministic(arguments.getFirst())
                ? expansion.apply(arguments)
                : new Expr.Call(
                        name, arguments, expansion.apply(asColumns(arguments)).type());
        Function<Expr.Call, Kernel> kernel = call -> {
            Evaluator body = Evaluator.of(expansion.apply(asColumns(call.arguments())), 0);
            return (arguments, rows) -> body.evaluate(new Batch(List.of(arguments), rows));
        };
        add(new Definition(new Signature(signature), summary, binder, kernel, false));
    }

    private static List<Expr> asColumns(List<Expr> arguments) {
        List<Expr> columns = new ArrayList<>();
        for (Expr argument : arguments) {
            columns.add(
                    argument instanceof Expr.Literal ? argument : new Expr.ColumnRef(columns.size(), argument.type()));
        }
        return columns;
    }
}
