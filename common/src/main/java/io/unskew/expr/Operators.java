package io.unskew.expr;

import io.unskew.data.BytesColumn;
import io.unskew.data.Column;
import io.unskew.data.LongColumn;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.expr.Expr.Call;
import io.unskew.expr.Expr.Literal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The operators, the conditional functions, and the calls that stand for casts. */
final class Operators {
    private Operators() {}

    static Family define() {
        Family family = new Family();
        for (String name : Comparisons.OPERATORS) {
            family.add(new Definition(
                    new Signature(name + "(a, b)"),
                    "",
                    Comparisons::bind,
                    ComparisonKernels::operator,
                    !name.equals("<=>")));
        }
        family.alias("=", "==");
        family.alias("!=", "<>");
        family.columns("compare_exactly(a, b)", "", Operators::internal, ComparisonKernels::compareExactly);
        lenient(family, "same_exactly(a, b)", "", Operators::internal, ComparisonKernels::sameExactly);
        lenient(family, "in(value, item...)", "", Membership::bind, Membership::kernel);
        family.expanded("in_any(value, item...)", "", Membership::expand);
        family.expanded(
                "between(value, low, high)",
                "",
                it -> Functions.call(
                        "and", Functions.call(">=", it.get(0), it.get(1)), Functions.call("<=", it.get(0), it.get(2))));
        for (String name : List.of("+", "-", "*", "/", "%", "div", "&", "|", "^")) {
            family.columns(name + "(a, b)", "", Arithmetic::bind, ArithmeticKernels::of);
        }
        for (String name : List.of("negative", "positive", "~")) {
            family.columns(name + "(number)", "", Arithmetic::bindUnary, ArithmeticKernels::unary);
        }
        for (String name :
                List.of("cast(value)", "cast_exactly(value)", "store(value, column)", "integer_printed_as(text)")) {
            family.columns(name, "", Operators::internal, CastKernels::of);
        }
        family.columns("like(string text, string pattern) -> boolean", "", null, _ -> new Like());
        defineLogic(family);
        defineConditionals(family);
        return family;
    }

    private static void defineLogic(Family family) {
        for (String name : List.of("and", "or")) {
            family.rewritten(name + "(boolean term...)", "", Operators::connect);
        }
        family.columns("not(boolean term)", "", (_, arguments) -> not(arguments.getFirst()), _ -> Operators::invert);
        family.alias("not", "!");
        for (String name : List.of("isnull", "isnotnull")) {
            lenient(
                    family,
                    name + "(value) -> boolean",
                    name.equals("isnull") ? "Whether the value is null." : "Whether the value is not null.",
                    null,
                    Operators::nullTest);
        }
        family.rewritten("attempt(boolean condition)", "", Operators::internal);
    }

    private static void defineConditionals(Family family) {
        family.rewritten("case(when, then, more...)", "", Operators::choice);
        family.rewritten(
                "if(condition, then, otherwise)",
                "The second argument if the condition is true, else the third.",
                Operators::choice);
        family.rewritten("coalesce(value...)", "The first value that is not null.", Operators::ofCommonType);
        family.alias("coalesce", "nvl", "ifnull");
        family.rewritten(
                "nvl2(value, present, absent)",
                "The second argument if the first is not null, else the third.",
                (_, it) -> Functions.call("if", Functions.call("isnotnull", it.get(0)), it.get(1), it.get(2)));
        family.expanded(
                "nullif(value, other)",
                "Null if the two are equal, else the first.",
                it -> Functions.call("if", Functions.call("=", it), new Literal(null, Type.VOID), it.getFirst()));
        family.columns(
                "greatest(value, other...)",
                "The greatest value; null if any is null.",
                Operators::extreme,
                ComparisonKernels::extreme);
        family.columns(
                "least(value, other...)",
                "The least value; null if any is null.",
                Operators::extreme,
                ComparisonKernels::extreme);
        lenient(
                family,
                "fail_if(boolean condition, string message, value)",
                "",
                (name, it) -> new Call(name, it, it.getLast().type()),
                _ -> Operators::failIf);
        family.rewritten(
                "rand(bigint seed?)",
                "A random number from 0 up to 1, the same when a task is retried.",
                Operators::random);
    }

    private static void lenient(
            Family family,
            String signature,
            String summary,
            Definition.@Nullable Binder binder,
            Function<Call, Kernel> kernel) {
        family.add(new Definition(new Signature(signature), summary, binder, kernel, false));
    }

    private static Expr internal(String name, List<Expr> arguments) {
        throw new UnskewException("unknown function " + name + ". `unskew functions` lists them all.");
    }

    private static Expr connect(String name, List<Expr> arguments) {
        List<Expr> terms = new ArrayList<>();
        for (Expr term : arguments) {
            terms.addAll(term instanceof Call call && call.function().equals(name) ? call.arguments() : List.of(term));
        }
        return terms.size() == 1 ? terms.getFirst() : new Call(name, terms, Type.BOOLEAN);
    }

    private static Expr not(Expr term) {
        if (!(term instanceof Call call)) {
            return new Call("not", List.of(term), Type.BOOLEAN);
        }
        String opposite = switch (call.function()) {
            case "isnull" -> "isnotnull";
            case "isnotnull" -> "isnull";
            case "=" -> "!=";
            case "!=" -> "=";
            case "<" -> ">=";
            case "<=" -> ">";
            case ">" -> "<=";
            case ">=" -> "<";
            default -> "not";
        };
        return new Call(opposite, opposite.equals("not") ? List.of(term) : call.arguments(), Type.BOOLEAN);
    }

    private static Expr choice(String name, List<Expr> arguments) {
        int last = arguments.size() - 1;
        Type type = arguments.getLast().type();
        for (int then = 1; then < last; then += 2) {
            type = Casts.common(arguments.get(then).type(), type);
        }
        List<Expr> typed = new ArrayList<>();
        for (Expr argument : arguments) {
            boolean condition = typed.size() % 2 == 0 && typed.size() < last;
            if (condition
                    && !argument.type().equals(Type.BOOLEAN)
                    && !argument.type().equals(Type.VOID)) {
                throw new UnskewException("the condition of %s must be boolean, not %s"
                        .formatted(name.toUpperCase(Locale.ROOT), argument.type()));
            }
            typed.add(Casts.cast(argument, condition ? Type.BOOLEAN : type));
        }
        return new Call(name, typed, type);
    }

    private static Expr ofCommonType(String name, List<Expr> arguments) {
        Type type = arguments.stream().map(Expr::type).reduce(Type.VOID, Casts::common);
        return new Call(
                name,
                arguments.stream().map(argument -> Casts.cast(argument, type)).toList(),
                type);
    }

    /** Text among numbers counts as a number. */
    private static Expr extreme(String name, List<Expr> arguments) {
        boolean numeric =
                arguments.stream().anyMatch(argument -> argument.type().isNumeric());
        return ofCommonType(
                name,
                numeric
                        ? arguments.stream()
                                .map(argument -> Arithmetic.number(name, argument))
                                .toList()
                        : arguments);
    }

    private static Expr random(String name, List<Expr> arguments) {
        if (!arguments.isEmpty() && !(arguments.getFirst() instanceof Literal)) {
            throw new UnskewException(
                    "the seed of rand must be a constant. For a number that depends on a column, use hash.");
        }
        return new Call(name, arguments, Type.DOUBLE);
    }

    private static Column invert(Column[] arguments, int rows) {
        long[] values = Kernel.longs(arguments[0]);
        long[] inverted = new long[rows];
        for (int row = 0; row < rows; row++) {
            inverted[row] = values[row] ^ 1;
        }
        return new LongColumn(inverted, arguments[0].nulls());
    }

    private static Kernel nullTest(Call call) {
        boolean wanted = call.function().equals("isnull");
        return (arguments, rows) -> {
            boolean[] nulls = arguments[0].nulls();
            long[] results = new long[rows];
            for (int row = 0; row < rows; row++) {
                results[row] = (nulls != null && nulls[row]) == wanted ? 1 : 0;
            }
            return new LongColumn(results, null);
        };
    }

    private static Column failIf(Column[] arguments, int rows) {
        for (int row = 0; row < rows; row++) {
            if (!arguments[0].isNull(row) && Kernel.longs(arguments[0])[row] != 0) {
                throw new UnskewException(((BytesColumn) arguments[1]).stringAt(row));
            }
        }
        return arguments[2];
    }
}
