package io.unskew.expr;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.unskew.data.Batch;
import io.unskew.data.Column;
import io.unskew.data.Type;
import io.unskew.data.Values;
import io.unskew.expr.Expr.ColumnRef;
import io.unskew.expr.Expr.Literal;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole batches, with nulls, against BigDecimal and the JDK's regular expressions. */
class EvaluatorTest {
    private static final List<Type> NUMBERS = List.of(
            Type.TINYINT,
            Type.INT,
            Type.BIGINT,
            Type.decimal(5, 2),
            Type.decimal(9, 0),
            Type.decimal(18, 9),
            Type.decimal(25, 3),
            Type.decimal(38, 0),
            Type.decimal(38, 30));
    private static final List<String> NUMERALS =
            List.of("1", "01", " 2", "2.0", "-1", "-0", "0", "1.5", "2e0", "1e40", "abc", "", "-9223372036854775808");

    private final Random random = new Random(7);

    private static List<Object> evaluate(Expr expr, Batch batch) {
        Column column = Evaluator.of(expr, 0).evaluate(batch);
        return IntStream.range(0, batch.rows())
                .mapToObj(row -> Values.get(expr.type(), column, row))
                .toList();
    }

    private static Batch batch(Type a, Type b, List<List<Object>> rows) {
        return Values.batch(List.of(a, b), rows);
    }

    private static Expr call(String name, Type a, Type b) {
        return Functions.call(name, new ColumnRef(0, a), new ColumnRef(1, b));
    }

    private static Literal number(long value) {
        return new Literal(value, Type.INT);
    }

    private static BigDecimal exact(Object value) {
        try {
            return value == null ? null : new BigDecimal(value.toString().strip());
        } catch (NumberFormatException e) {
            return null;
        }
    }

    private Object value(Type type) {
        if (random.nextInt(8) == 0) {
            return null;
        }
        if (type.isText()) {
            return NUMERALS.get(random.nextInt(NUMERALS.size()));
        }
        boolean small = random.nextBoolean();
        if (type.isInteger()) {
            int bits = type.equals(Type.TINYINT) ? 8 : type.equals(Type.INT) ? 32 : 64;
            return small ? random.nextLong(-2, 3) : random.nextLong() >> (64 - bits);
        }
        BigInteger digits = new BigInteger(130, random).mod(BigInteger.TEN.pow(1 + random.nextInt(type.precision())));
        return small
                ? BigDecimal.valueOf(random.nextInt(-4, 5) * 5L, 1).setScale(type.scale(), RoundingMode.DOWN)
                : new BigDecimal(random.nextBoolean() ? digits : digits.negate(), type.scale());
    }

    private List<List<Object>> pairs(Type a, Type b) {
        return Stream.generate(() -> Arrays.asList(value(a), value(b)))
                .limit(120)
                .toList();
    }

    private static boolean fits(BigDecimal value, Type type) {
        return switch (type.kind()) {
            case TINYINT -> value.toBigInteger().bitLength() < 8;
            case INT -> value.toBigInteger().bitLength() < 32;
            case BIGINT -> value.toBigInteger().bitLength() < 64;
            default -> value.precision() <= type.precision();
        };
    }

    private static BigDecimal compute(String operator, BigDecimal x, BigDecimal y, int scale) {
        if (x == null || y == null || (y.signum() == 0 && "/%".contains(operator))) {
            return null;
        }
        BigDecimal result = switch (operator) {
            case "+" -> x.add(y);
            case "-" -> x.subtract(y);
            case "*" -> x.multiply(y);
            case "/" -> x.divide(y, scale, RoundingMode.HALF_UP);
            default -> x.remainder(y);
        };
        return result.setScale(scale, RoundingMode.HALF_UP);
    }

    @ParameterizedTest
    @ValueSource(strings = {"+", "-", "*", "/", "%"})
    void arithmeticIsExactOrAnError(String operator) {
        for (Type a : NUMBERS) {
            for (Type b : NUMBERS) {
                Expr expr = call(operator, a, b);
                if (expr.type().isFloating()) {
                    continue;
                }
                List<List<Object>> fitting = new ArrayList<>();
                List<BigDecimal> expected = new ArrayList<>();
                for (List<Object> pair : pairs(a, b)) {
                    BigDecimal result = compute(
                            operator,
                            exact(pair.get(0)),
                            exact(pair.get(1)),
                            expr.type().scale());
                    if (result == null || fits(result, expr.type())) {
                        fitting.add(pair);
                        expected.add(result);
                    } else {
                        assertThat(Exprs.canFail(expr)).isTrue();
                        assertThatThrownBy(() -> evaluate(expr, batch(a, b, List.of(pair))))
                                .hasMessageStartingWith("overflow");
                    }
                }
                assertThat(evaluate(expr, batch(a, b, fitting)).stream()
                                .map(EvaluatorTest::exact)
                                .toList())
                        .as("%s %s %s", a, operator, b)
                        .isEqualTo(expected);
            }
        }
    }

    @Test
    void castsBetweenNumbersRoundOrGiveNull() {
        for (Type from : NUMBERS) {
            for (Type to : NUMBERS) {
                List<List<Object>> rows = pairs(from, from);
                List<BigDecimal> expected = rows.stream()
                        .map(row -> row.getFirst() == null
                                ? null
                                : exact(row.getFirst())
                                        .setScale(
                                                to.scale(), to.isInteger() ? RoundingMode.DOWN : RoundingMode.HALF_UP))
                        .map(value -> value != null && fits(value, to) ? value : null)
                        .toList();
                List<Object> actual = evaluate(Casts.cast(new ColumnRef(0, from), to), batch(from, from, rows));
                assertThat(actual.stream().map(EvaluatorTest::exact).toList())
                        .as("%s to %s", from, to)
                        .isEqualTo(expected);
            }
        }
    }

    @Test
    void numbersAndTextCompareAndJoinByExactValue() {
        for (Type a : Stream.concat(NUMBERS.stream(), Stream.of(Type.STRING)).toList()) {
            for (Type b : NUMBERS) {
                List<List<Object>> rows = pairs(a, b);
                Batch batch = batch(a, b, rows);
                List<Integer> signs = rows.stream()
                        .map(row -> exact(row.get(0)) == null || row.get(1) == null
                                ? null
                                : exact(row.get(0)).compareTo(exact(row.get(1))))
                        .toList();
                assertThat(evaluate(call("<", a, b), batch))
                        .isEqualTo(signs.stream()
                                .map(sign -> sign == null ? null : sign < 0)
                                .toList());
                assertThat(evaluate(call("=", a, b), batch))
                        .isEqualTo(signs.stream()
                                .map(sign -> sign == null ? null : sign == 0)
                                .toList());
                assertKeysAgree(call("=", a, b), batch);
                assertKeysAgree(call("<=>", a, b), batch);
            }
        }
    }

    private static JoinKey assertKeysAgree(Expr equality, Batch batch) {
        JoinKey key = JoinKey.of(equality, 1).orElseThrow();
        List<Object> left = evaluate(key.left(), batch);
        List<Object> right = evaluate(key.right(), batch.columns(1, 2));
        List<Object> truths = evaluate(equality, batch);
        assertThat(key.left().type()).isEqualTo(key.right().type());
        for (int row = 0; row < batch.rows(); row++) {
            boolean joins = Objects.equals(left.get(row), right.get(row)) && (key.nullSafe() || left.get(row) != null);
            assertThat(joins).as("%s", key).isEqualTo(Objects.equals(truths.get(row), true));
        }
        return key;
    }

    @Test
    void textJoinsAPrintedIntegerAsANumberOnlyWhenItIsOne() {
        List<List<Object>> rows = NUMERALS.stream()
                .flatMap(text -> Stream.of(-1L, 0L, 1L, 2L, Long.MIN_VALUE).map(n -> List.<Object>of(text, n)))
                .toList();
        Expr equality = Functions.call(
                "=", new ColumnRef(0, Type.STRING), Casts.cast(new ColumnRef(1, Type.BIGINT), Type.STRING));
        assertThat(assertKeysAgree(equality, batch(Type.STRING, Type.BIGINT, rows))
                        .right())
                .isEqualTo(new ColumnRef(0, Type.BIGINT));
    }

    private String word(String letters) {
        return random.ints(random.nextInt(6), 0, letters.length())
                .mapToObj(i -> "" + letters.charAt(i))
                .collect(Collectors.joining());
    }

    @Test
    void likeAgreesWithARegularExpression() {
        List<List<Object>> rows = Stream.generate(() -> List.<Object>of(word("ab日"), word("ab日%%_")))
                .limit(20_000)
                .toList();
        assertThat(evaluate(call("like", Type.STRING, Type.STRING), batch(Type.STRING, Type.STRING, rows)))
                .isEqualTo(rows.stream()
                        .map(row -> Pattern.matches(
                                row.get(1).toString().replace("%", ".*").replace('_', '.'),
                                row.get(0).toString()))
                        .toList());
    }

    @Test
    void aRunawayRegularExpressionIsAnError() {
        Batch batch = batch(Type.STRING, Type.STRING, List.of(List.of("a".repeat(60), "(.*a){20}x")));
        assertThatThrownBy(() -> evaluate(call("rlike", Type.STRING, Type.STRING), batch))
                .hasMessageContaining("backtracks too much");
    }

    @Test
    void aGuardKeepsRowsFromAnOverflow() {
        Expr x = new ColumnRef(0, Type.INT);
        Batch batch = Values.batch(
                List.of(Type.INT),
                Arrays.asList(1L, 2_000_000_000L, null, 3L).stream()
                        .map(Collections::singletonList)
                        .toList());
        Expr small = Functions.call("<", x, number(10));
        Expr doubled = Functions.call("*", x, number(2));
        Expr both = Functions.call("and", small, Functions.call(">", doubled, number(2)));
        assertThat(evaluate(Functions.call("case", small, doubled, Functions.call("isnull", x), number(0), x), batch))
                .containsExactly(2L, 2_000_000_000L, 0L, 6L);
        assertThat(evaluate(Functions.call("coalesce", x, doubled, number(9)), batch))
                .containsExactly(1L, 2_000_000_000L, 9L, 3L);
        assertThat(evaluate(both, batch)).containsExactly(false, false, null, true);
        int[] rows = new int[4];
        assertThat(Arrays.copyOf(rows, Evaluator.of(both, 0).select(batch, rows)))
                .containsExactly(3);
    }

    @Test
    void randDependsOnThePositionAndNotOnTheBatches() {
        Evaluator whole = Evaluator.of(Functions.call("rand"), 5);
        Evaluator pieces = Evaluator.of(Functions.call("rand"), 5);
        pieces.evaluate(new Batch(List.of(), 3));
        assertThat(Kernel.longs(pieces.evaluate(new Batch(List.of(), 2))))
                .doesNotHaveDuplicates()
                .containsExactly(Arrays.copyOfRange(Kernel.longs(whole.evaluate(new Batch(List.of(), 5))), 3, 5));
    }

    @Test
    void betweenDrawsARandomValueOnce() {
        Expr half = new Literal(0.5, Type.DOUBLE);
        assertThat(evaluate(Functions.call("between", Functions.call("rand"), half, half), new Batch(List.of(), 100)))
                .containsOnly(false);
    }

    @Test
    void aValueThatAColumnCannotHoldIsAnError() {
        Batch batch = batch(Type.STRING, Type.BIGINT, List.of(List.of("abcd", 1L << 40)));
        assertThatThrownBy(() -> evaluate(Casts.store(new ColumnRef(1, Type.BIGINT), Type.INT, "n"), batch))
                .hasMessageContaining("column n has the type int, and cannot hold 1099511627776");
        assertThatThrownBy(() -> evaluate(Casts.store(new ColumnRef(0, Type.STRING), Type.varchar(3), "s"), batch))
                .hasMessageContaining("cannot hold 'abcd'");
        assertThat(evaluate(Casts.store(new ColumnRef(0, Type.STRING), Type.varchar(4), "s"), batch))
                .containsExactly("abcd");
    }
}
