package io.unskew.expr;

import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** Resolves and types aggregate functions by Hive's rules. */
public final class Aggregates {
    private static final Map<String, AggregateCall.Kind> KINDS = Map.ofEntries(
            Map.entry("count", AggregateCall.Kind.COUNT),
            Map.entry("sum", AggregateCall.Kind.SUM),
            Map.entry("avg", AggregateCall.Kind.AVG),
            Map.entry("min", AggregateCall.Kind.MIN),
            Map.entry("max", AggregateCall.Kind.MAX),
            Map.entry("variance", AggregateCall.Kind.VAR_POP),
            Map.entry("var_pop", AggregateCall.Kind.VAR_POP),
            Map.entry("var_samp", AggregateCall.Kind.VAR_SAMP),
            Map.entry("std", AggregateCall.Kind.STDDEV_POP),
            Map.entry("stddev", AggregateCall.Kind.STDDEV_POP),
            Map.entry("stddev_pop", AggregateCall.Kind.STDDEV_POP),
            Map.entry("stddev_samp", AggregateCall.Kind.STDDEV_SAMP),
            Map.entry("percentile", AggregateCall.Kind.PERCENTILE),
            Map.entry("median", AggregateCall.Kind.PERCENTILE),
            Map.entry("approx_count_distinct", AggregateCall.Kind.APPROX_COUNT_DISTINCT));

    private Aggregates() {}

    public static Set<String> names() {
        return new TreeSet<>(KINDS.keySet());
    }

    public static boolean isAggregate(String name) {
        return KINDS.containsKey(name.toLowerCase(Locale.ROOT));
    }

    public static AggregateCall call(String function, List<Expr> arguments, boolean distinct) {
        String name = function.toLowerCase(Locale.ROOT);
        AggregateCall.Kind kind = Objects.requireNonNull(KINDS.get(name), name);
        if (kind == AggregateCall.Kind.COUNT) {
            if (distinct ? arguments.isEmpty() : arguments.size() > 1) {
                throw new UnskewException("count takes *, one expression, or DISTINCT and one or more expressions");
            }
            return new AggregateCall(kind, arguments, distinct, Type.BIGINT);
        }
        int expected = name.equals("percentile") ? 2 : 1;
        if (arguments.size() != expected) {
            throw new UnskewException("%s takes %s, not %d"
                    .formatted(name, expected == 1 ? "one argument" : "a value and a fraction", arguments.size()));
        }
        Expr value = arguments.getFirst();
        return switch (kind) {
            case MIN, MAX -> new AggregateCall(kind, arguments, false, value.type());
            case COUNT, APPROX_COUNT_DISTINCT -> new AggregateCall(kind, arguments, false, Type.BIGINT);
            case SUM, AVG -> {
                Expr number = number(name, value);
                Type type = kind == AggregateCall.Kind.SUM ? sumType(number.type()) : averageType(number.type());
                yield new AggregateCall(kind, List.of(number), distinct, type);
            }
            case VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP ->
                new AggregateCall(kind, List.of(number(name, value)), distinct, Type.DOUBLE);
            case PERCENTILE -> {
                Expr fraction = expected == 1 ? new Expr.Literal(0.5, Type.DOUBLE) : fraction(arguments.get(1));
                yield new AggregateCall(kind, List.of(number(name, value), fraction), distinct, Type.DOUBLE);
            }
        };
    }

    private static Expr number(String name, Expr value) {
        Type type = value.type();
        if (type.isNumeric()) {
            return value;
        }
        if (type.isText() || type.equals(Type.VOID) || type.equals(Type.TIMESTAMP)) {
            return Casts.cast(value, Type.DOUBLE);
        }
        throw new UnskewException("%s needs a number, not a %s: CAST it".formatted(name, type));
    }

    private static Expr fraction(Expr expr) {
        Expr folded = Exprs.fold(Casts.cast(expr, Type.DOUBLE));
        if (folded instanceof Expr.Literal literal
                && literal.value() instanceof Double share
                && share >= 0
                && share <= 1) {
            return folded;
        }
        throw new UnskewException("the second argument of percentile must be a constant from 0 to 1");
    }

    private static Type sumType(Type type) {
        if (type.isDecimal()) {
            return Type.decimal(Math.min(Type.MAX_PRECISION, type.precision() + 10), type.scale());
        }
        return type.isInteger() ? Type.BIGINT : Type.DOUBLE;
    }

    private static Type averageType(Type type) {
        if (!type.isDecimal()) {
            return Type.DOUBLE;
        }
        int whole = type.precision() - type.scale();
        int scale = Math.min(type.scale() + 4, Type.MAX_PRECISION - whole);
        return Type.decimal(whole + scale, scale);
    }
}
