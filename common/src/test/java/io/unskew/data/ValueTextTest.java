package io.unskew.data;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueTextTest {
    private final Random random = new Random(1);

    private static BytesColumn fields(List<String> texts) {
        return (BytesColumn)
                Values.batch(List.of(Type.STRING), texts.stream().map(List::of).toList())
                        .column(0);
    }

    private static void check(
            Type type, List<String> texts, Function<String, Object> oracle, Function<Object, String> form) {
        List<Integer> misfits = new ArrayList<>();
        Column parsed = ValueParser.of(type).parseColumn(fields(texts), texts.size(), misfits::add);
        BytesColumn printed = ValuePrinter.of(type).print(parsed, texts.size());
        for (int row = 0; row < texts.size(); row++) {
            Object expected = oracle.apply(texts.get(row));
            assertThat(Values.get(type, parsed, row))
                    .as("%s as %s", texts.get(row), type)
                    .isEqualTo(expected);
            assertThat(misfits.contains(row)).isEqualTo(expected == null);
            if (expected != null) {
                assertThat(printed.stringAt(row)).isEqualTo(form.apply(expected));
            }
        }
    }

    private String digits(int most) {
        return random.ints(1 + random.nextInt(most), -3, 13)
                .mapToObj(digit -> "" + Math.clamp(digit, 0, 9))
                .collect(Collectors.joining());
    }

    private List<String> numbers(int wholeDigits, int places) {
        return Stream.generate(() -> (random.nextBoolean() ? "-" : "")
                        + digits(wholeDigits)
                        + (places > 0 && random.nextInt(4) > 0 ? "." + digits(places) : "")
                        + (places > 0 && random.nextInt(9) == 0 ? "E" + random.nextInt(-9, 9) : ""))
                .limit(300)
                .toList();
    }

    @Test
    void integersOfEveryLengthAgreeWithTheJdk() {
        List<String> texts = new ArrayList<>(numbers(21, 0));
        texts.addAll(numbers(6, 0));
        texts.addAll(List.of(
                "-128", "128", "-2147483648", "-9223372036854775808", "9223372036854775807", "9223372036854775808"));
        Map.of(Type.TINYINT, 8, Type.SMALLINT, 16, Type.INT, 32, Type.BIGINT, 64)
                .forEach((type, bits) -> check(
                        type,
                        texts,
                        text -> new BigInteger(text).bitLength() < bits ? Long.valueOf(text) : null,
                        Object::toString));
    }

    @Test
    void decimalsOfEveryShapeRoundAsBigDecimalDoes() {
        for (int precision = 1; precision <= 38; precision++) {
            for (int scale : List.of(0, random.nextInt(precision + 1), precision)) {
                Type type = Type.decimal(precision, scale);
                check(
                        type,
                        numbers(precision - scale + 1, scale + 2),
                        text -> {
                            BigDecimal value = new BigDecimal(text).setScale(scale, RoundingMode.HALF_UP);
                            return value.precision() > type.precision() ? null : value;
                        },
                        value -> ((BigDecimal) value).toPlainString());
            }
        }
    }

    @Test
    void doublesAndFloatsAgreeWithTheJdk() {
        List<String> texts = new ArrayList<>(numbers(9, 5));
        texts.addAll(numbers(3, 20));
        texts.addAll(List.of("NaN", "-Infinity", "-0.0", "0.001", "0.0001", "1e7", "9999999.9999"));
        check(Type.DOUBLE, texts, Double::valueOf, Object::toString);
        check(Type.FLOAT, texts, text -> (double) Float.parseFloat(text), value -> "" + ((Double) value).floatValue());
    }

    @Test
    void datesAgreeWithJavaTime() {
        List<String> texts = random.longs(3000, Days.FIRST, Days.LAST + 1)
                .mapToObj(day -> LocalDate.ofEpochDay(day).toString())
                .toList();
        check(Type.DATE, texts, LocalDate::parse, Object::toString);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            int, ' 12 ', 12
            int, +12, 12
            int, 12.0, 12
            int, 12.7,
            int, 1e3,
            int, -,
            int, 1 2,
            int, 1234567:,
            int, 1234567é,
            decimal, .5, 0.50
            decimal, 5., 5.00
            decimal, .,
            decimal, 1.2.3,
            decimal, 1e999999999999999999999,
            decimal, 1e-999999999999999999999, 0.00
            double, 1d,
            double, 1e400,
            boolean, TRUE, true
            boolean, yes,
            date, 2023-02-29,
            date, 2024-2-9, 2024-02-09
            date, 2024-02-09 00:00:00, 2024-02-09
            date, 2024-02-09 12:00:00,
            timestamp, 2024-01-02, 2024-01-02 00:00:00
            timestamp, 1969-12-31T23:59:59.120Z, 1969-12-31 23:59:59.12
            timestamp, 2024-01-02 03:04:05.000000009, 2024-01-02 03:04:05.000000009
            timestamp, 2024-01-02 24:00:00,
            timestamp, 2024-01-02 03:04:05+02:00,
            varchar, 日本語です, 日本語
            char, a, 'a  '
            binary, YWI=, YWI=
            """)
    void aFieldIsReadByTheRulesOrIsAMisfit(String typeName, String text, String printed) {
        Type type = Stream.of(
                        Type.INT,
                        Type.decimal(5, 2),
                        Type.DOUBLE,
                        Type.BOOLEAN,
                        Type.DATE,
                        Type.TIMESTAMP,
                        Type.varchar(3),
                        Type.character(3),
                        Type.BINARY)
                .filter(each -> each.sql().startsWith(typeName))
                .findFirst()
                .orElseThrow();
        Column column = ValueParser.of(type).parseColumn(fields(List.of("some earlier field", text)), 2, _ -> {});
        Object value = Values.get(type, column, 1);
        assertThat(ValueText.parse(type, text)).isEqualTo(value);
        assertThat(value == null ? null : ValueText.print(type, value)).isEqualTo(printed);
    }
}
