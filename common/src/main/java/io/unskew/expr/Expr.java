package io.unskew.expr;

import io.unskew.data.Schema;
import io.unskew.data.Type;
import java.io.Serializable;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A typed expression. It is plain data, so equal expressions are {@code equals}, and plans can take them apart. */
public sealed interface Expr extends Serializable {
    Type type();

    /** A column of the input, by position. */
    record ColumnRef(int index, Type type) implements Expr {}

    /** A constant, boxed as in {@link Values}. */
    record Literal(@Nullable Object value, Type type) implements Expr {
        public static final Literal TRUE = new Literal(true, Type.BOOLEAN);
    }

    /** An operator, function or cast, under its one canonical name, with every implicit conversion spelled out. */
    record Call(String function, List<Expr> arguments, Type type) implements Expr {
        public Call {
            arguments = List.copyOf(arguments);
        }
    }

    static ColumnRef column(Schema schema, int index) {
        return new ColumnRef(index, schema.type(index));
    }

    static List<Expr> columns(Schema schema) {
        return IntStream.range(0, schema.size())
                .<Expr>mapToObj(index -> column(schema, index))
                .toList();
    }

    /** Returns the input columns that this reads. */
    default BitSet inputs() {
        BitSet inputs = new BitSet();
        switch (this) {
            case ColumnRef column -> inputs.set(column.index());
            case Literal _ -> {}
            case Call call -> call.arguments().forEach(argument -> inputs.or(argument.inputs()));
        }
        return inputs;
    }

    /** Returns this with each column replaced by an expression of the same type. */
    default Expr substitute(Function<ColumnRef, Expr> replacement) {
        return switch (this) {
            case ColumnRef column -> replacement.apply(column);
            case Literal literal -> literal;
            case Call call ->
                new Call(
                        call.function(),
                        call.arguments().stream()
                                .map(argument -> argument.substitute(replacement))
                                .toList(),
                        call.type());
        };
    }

    default Expr renumber(IntUnaryOperator position) {
        return substitute(column -> new ColumnRef(position.applyAsInt(column.index()), column.type()));
    }

    /** Returns the terms of an AND; none for TRUE. */
    default List<Expr> conjuncts() {
        if (this instanceof Call call && call.function().equals("and")) {
            return call.arguments().stream()
                    .flatMap(argument -> argument.conjuncts().stream())
                    .toList();
        }
        return equals(Literal.TRUE) ? List.of() : List.of(this);
    }

    /** Returns the AND of boolean terms; TRUE for none. */
    static Expr and(List<Expr> terms) {
        List<Expr> flat =
                terms.stream().flatMap(term -> term.conjuncts().stream()).toList();
        return flat.isEmpty() ? Literal.TRUE : flat.size() == 1 ? flat.getFirst() : new Call("and", flat, Type.BOOLEAN);
    }
}
