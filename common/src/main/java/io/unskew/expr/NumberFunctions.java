package io.unskew.expr;

import io.unskew.data.Int128;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.expr.Expr.Call;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.stream.LongStream;

/** Rounding and the other functions of numbers. */
final class NumberFunctions {
    /** Beyond this many places, in either direction, rounding keeps or drops every digit of any double. */
    private static final int MOST_PLACES = 400;

    private NumberFunctions() {}

    static Family define() {
        Family family = new Family();
        family.rows(
                "round(number, int places?)",
                "The number rounded, with halves away from zero.",
                NumberFunctions::bindRound,
                row -> round(row, RoundingMode.HALF_UP));
        family.rows(
                "bround(number, int places?)",
                "The number rounded, with halves to the even digit.",
                NumberFunctions::bindRound,
                row -> round(row, RoundingMode.HALF_EVEN));
        family.rows(
                "truncate(number, int places?)",
                "The number with later digits dropped.",
                NumberFunctions::bindRound,
                row -> round(row, RoundingMode.DOWN));
        family.rows(
                "floor(number)",
                "The greatest whole number that is not above it.",
                NumberFunctions::bindWhole,
                row -> whole(row, RoundingMode.FLOOR));
        family.rows(
                "ceil(number)",
                "The least whole number that is not below it.",
                NumberFunctions::bindWhole,
                row -> whole(row, RoundingMode.CEILING));
        family.alias("ceil", "ceiling");
        family.rows("abs(number)", "The number without its sign.", NumberFunctions::bindAbs, NumberFunctions::abs);
        family.rows(
                "sign(number)",
                "-1, 0 or 1.",
                (name, it) -> it.getFirst().type().isDecimal()
                        ? new Call(name, it, Type.INT)
                        : new Call(
                                name,
                                List.of(Casts.cast(Arithmetic.number(name, it.getFirst()), Type.DOUBLE)),
                                Type.DOUBLE),
                row -> {
                    if (row.type(0).isDecimal()) {
                        row.give(row.unscaled(0).signum());
                    } else {
                        row.giveReal(Math.signum(row.real(0)) + 0.0);
                    }
                });
        family.rewritten("mod(a, b)", "The remainder, with the sign of a.", (_, it) -> Functions.call("%", it));
        family.rows(
                "pmod(a, b)",
                "The remainder, with the sign of b.",
                NumberFunctions::bindPositiveModulo,
                NumberFunctions::positiveModulo);
        family.rows("factorial(int n) -> bigint", "The product of 1 to n, for n up to 20.", row -> {
            if (row.integer(0) >= 0 && row.integer(0) <= 20) {
                row.give(LongStream.rangeClosed(1, row.integer(0)).reduce(1, (a, b) -> a * b));
            }
        });
        shift(family, "shiftleft", "The bits moved left.", (x, n) -> x << n, (x, n) -> (int) x << (int) n);
        shift(
                family,
                "shiftright",
                "The bits moved right, keeping the sign.",
                (x, n) -> x >> n,
                (x, n) -> (int) x >> (int) n);
        shift(
                family,
                "shiftrightunsigned",
                "The bits moved right, filled with zeros.",
                (x, n) -> x >>> n,
                (x, n) -> (int) x >>> (int) n);
        defineReal(family);
        return family;
    }

    private static void defineReal(Family family) {
        family.rows("pi() -> double", "The ratio of a circle to its diameter.", row -> row.giveReal(Math.PI));
        family.rows("e() -> double", "The base of natural logarithms.", row -> row.giveReal(Math.E));
        family.rows(
                "pow(double x, double exponent) -> double",
                "x to a power.",
                row -> row.giveReal(Math.pow(row.real(0), row.real(1))));
        family.alias("pow", "power");
        family.rows("sqrt(double x) -> double", "The square root; null below 0.", row -> {
            if (!(row.real(0) < 0)) {
                row.giveReal(Math.sqrt(row.real(0)));
            }
        });
        family.rows(
                "log(double base, double x?) -> double", "The logarithm; with one argument, the natural one.", row -> {
                    if (row.count() == 1 ? row.real(0) > 0 : row.real(0) > 1 && row.real(1) > 0) {
                        row.giveReal(
                                row.count() == 1
                                        ? Math.log(row.real(0))
                                        : Math.log(row.real(1)) / Math.log(row.real(0)));
                    }
                });
        family.rewritten(
                "ln(double x) -> double",
                "The natural logarithm; null unless x is above 0.",
                (_, it) -> Functions.call("log", it));
        family.rewritten(
                "log2(double x) -> double",
                "The logarithm to base 2.",
                (_, it) -> Functions.call("log", new Expr.Literal(2.0, Type.DOUBLE), it.getFirst()));
        family.rows("log10(double x) -> double", "The logarithm to base 10.", row -> {
            if (row.real(0) > 0) {
                row.giveReal(Math.log10(row.real(0)));
            }
        });
        real(family, "exp", "e to the power x.", StrictMath::exp);
        real(family, "cbrt", "The cube root.", Math::cbrt);
        real(family, "sin", "The sine of radians.", Math::sin);
        real(family, "cos", "The cosine of radians.", Math::cos);
        real(family, "tan", "The tangent of radians.", Math::tan);
        arc(family, "asin", "The arc sine; null outside -1 to 1.", Math::asin);
        arc(family, "acos", "The arc cosine; null outside -1 to 1.", Math::acos);
        real(family, "atan", "The arc tangent.", Math::atan);
        real(family, "degrees", "Radians as degrees.", Math::toDegrees);
        real(family, "radians", "Degrees as radians.", Math::toRadians);
    }

    private static void real(Family family, String name, String summary, DoubleUnaryOperator function) {
        family.rows(name + "(double x) -> double", summary, row -> row.giveReal(function.applyAsDouble(row.real(0))));
    }

    private static void arc(Family family, String name, String summary, DoubleUnaryOperator function) {
        family.rows(name + "(double x) -> double", summary, row -> {
            if (Math.abs(row.real(0)) <= 1) {
                row.giveReal(function.applyAsDouble(row.real(0)));
            }
        });
    }

    private static void shift(
            Family family, String name, String summary, LongBinaryOperator wide, LongBinaryOperator narrow) {
        family.rows(
                name + "(integer, int bits)",
                summary,
                (_, it) -> {
                    Type type = it.getFirst().type().equals(Type.BIGINT) ? Type.BIGINT : Type.INT;
                    return new Call(name, List.of(Casts.cast(it.getFirst(), type), it.getLast()), type);
                },
                row -> row.give((row.type(0).kind() == Type.Kind.BIGINT ? wide : narrow)
                        .applyAsLong(row.integer(0), row.integer(1))));
    }

    private static Expr bindRound(String name, List<Expr> arguments) {
        Expr number = Arithmetic.number(name, arguments.getFirst());
        Expr places = arguments.size() > 1 ? arguments.getLast() : new Expr.Literal(0L, Type.INT);
        Type type = number.type();
        if (type.isDecimal()) {
            if (!(places instanceof Expr.Literal literal)) {
                throw new UnskewException(
                        "the places of " + name + " must be a constant for a decimal, since they decide its type");
            }
            long wanted = literal.value() instanceof Long value ? value : 0;
            boolean carries = wanted < type.scale() && !name.equals("truncate");
            int whole = Math.min(Type.MAX_PRECISION, type.wholeDigits() + (carries ? 1 : 0));
            int scale = Math.clamp(wanted, 0, Type.MAX_PRECISION - whole);
            type = Type.decimal(Math.max(1, whole + scale), scale);
        }
        return new Call(name, List.of(number, places), type);
    }

    private static void round(Row row, RoundingMode rounding) {
        int places = Math.clamp(row.integer(1), -MOST_PLACES, MOST_PLACES);
        if (row.type(0).isFloating()) {
            double value = row.real(0);
            row.giveReal(
                    Double.isFinite(value)
                            ? BigDecimal.valueOf(value)
                                    .setScale(places, rounding)
                                    .doubleValue()
                            : value);
            return;
        }
        Int128 value = row.unscaled(0);
        int kept = Math.min(places, row.type(0).scale());
        value.scaleDown(row.type(0).scale() - kept, rounding);
        if (!value.scaleUp(row.call().type().scale() - kept) || !row.offer(value)) {
            throw row.overflow();
        }
    }

    private static Expr bindWhole(String name, List<Expr> arguments) {
        Expr number = Arithmetic.number(name, arguments.getFirst());
        Type type = number.type();
        if (type.isInteger()) {
            return Casts.cast(number, Type.BIGINT);
        }
        return new Call(
                name,
                List.of(number),
                type.isDecimal() ? Type.decimal(Math.min(Type.MAX_PRECISION, type.wholeDigits() + 1), 0) : Type.BIGINT);
    }

    private static void whole(Row row, RoundingMode rounding) {
        if (row.type(0).isDecimal()) {
            Int128 value = row.unscaled(0);
            value.scaleDown(row.type(0).scale(), rounding);
            row.offer(value);
            return;
        }
        double value = rounding == RoundingMode.FLOOR ? Math.floor(row.real(0)) : Math.ceil(row.real(0));
        if (value >= -0x1p63 && value < 0x1p63) {
            row.give((long) value);
        } else if (Double.isFinite(value)) {
            throw row.overflow();
        }
    }

    private static Expr bindAbs(String name, List<Expr> arguments) {
        Expr number = Arithmetic.number(name, arguments.getFirst());
        Type type = number.type().isDecimal()
                ? number.type()
                : number.type().isFloating() ? Type.DOUBLE : Casts.common(number.type(), Type.INT);
        return new Call(name, List.of(Casts.cast(number, type)), type);
    }

    private static void abs(Row row) {
        if (row.type(0).isFloating()) {
            row.giveReal(Math.abs(row.real(0)));
        } else if (row.unscaled(0).signum() < 0) {
            ArithmeticKernels.negate(row);
        } else {
            row.giveArgument(0);
        }
    }

    private static Expr bindPositiveModulo(String name, List<Expr> arguments) {
        List<Expr> numbers = arguments.stream()
                .map(argument -> Arithmetic.number(name, argument))
                .toList();
        Type type = Casts.common(numbers.getFirst().type(), numbers.getLast().type());
        if (type.isDecimal()) {
            int scale = Math.max(
                    numbers.getFirst().type().scale(), numbers.getLast().type().scale());
            return new Call(
                    name,
                    numbers,
                    Arithmetic.capped(Arithmetic.asDecimal(numbers.getLast()).wholeDigits(), scale));
        }
        return new Call(
                name, numbers.stream().map(number -> Casts.cast(number, type)).toList(), type);
    }

    private static void positiveModulo(Row row) {
        Type type = row.call().type();
        if (type.isFloating() ? row.real(1) == 0 : row.unscaled(1).signum() == 0) {
            return;
        }
        if (type.isInteger()) {
            row.give(Math.floorMod(row.integer(0), row.integer(1)));
        } else if (type.isFloating()) {
            row.giveReal((row.real(0) % row.real(1) + row.real(1)) % row.real(1));
        } else {
            BigDecimal divisor = row.decimal(1);
            row.offer(row.decimal(0).remainder(divisor).add(divisor).remainder(divisor));
        }
    }
}
