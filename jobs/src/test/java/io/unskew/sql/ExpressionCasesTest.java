package io.unskew.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.unskew.data.Batch;
import io.unskew.data.UnskewException;
import io.unskew.data.ValueText;
import io.unskew.data.Values;
import io.unskew.expr.Evaluator;
import io.unskew.expr.Expr;
import io.unskew.expr.QueryTime;
import io.unskew.plan.Plan;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;

/** Expressions as users write them, with their types and values. */
class ExpressionCasesTest {
    private static String evaluate(String expression) {
        Expr expr = ((Plan.Project) Tables.bind("SELECT " + expression)).exprs().getFirst();
        Object value = Values.get(expr.type(), Evaluator.of(expr, 0).evaluate(new Batch(List.of(), 1)), 0);
        return expr.type() + " " + (value == null ? "NULL" : ValueText.print(expr.type(), value));
    }

    /** The file holds what Hive 4.2.1 answered to {@code SELECT expression}, in UTC. */
    @ParameterizedTest
    @CsvFileSource(
            resources = "hive-answers.tsv",
            delimiter = '\t',
            quoteCharacter = '`',
            ignoreLeadingAndTrailingWhitespace = false)
    void anExpressionGivesHivesAnswer(String expression, String type, String value) {
        assertThat(evaluate(expression)).as(expression).isEqualTo(type + " " + Objects.requireNonNullElse(value, ""));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '@', quoteCharacter = '`', textBlock = """
            '9007199254740993' = 9007199254740992           @ boolean false
            '9007199254740993' IN (9007199254740992, 1)     @ boolean false
            '7.5' NOT IN (7, 8)                             @ boolean true
            'abc' NOT IN (7, 8)                             @ boolean NULL
            'abc' <=> CAST(NULL AS int)                     @ boolean false
            '7.000000000000000000001' BETWEEN 1 AND 7       @ boolean false
            '-1e99' < -9223372036854775807                  @ boolean true
            -0e0 = 0e0                                      @ boolean true
            CAST('NaN' AS double) = CAST('NaN' AS double)   @ boolean true
            CAST(3000000000 AS int)                         @ int NULL
            CAST(1e19 AS bigint)                            @ bigint NULL
            CAST('2020-01-02T03:04:05Z' AS timestamp)       @ timestamp 2020-01-02 03:04:05
            if(false, 2147483647 + 1, 0)                    @ int 0
            from_utc_timestamp(1600000000500, 'GMT+8')      @ timestamp 2020-09-13 20:26:40.5
            unix_timestamp('1970-01-01T08:00:01+08:00')     @ bigint 1
            hex(upper(CAST(unhex('61ff62') AS string)))     @ string 41FF42
            hex(regexp_replace(unhex('ff61c3'), 'a', 'b'))  @ string FF62C3
            """)
    void valuesAreExactWhereHiveLosesThem(String expression, String expected) {
        assertThat(evaluate(expression)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '@', quoteCharacter = '`', textBlock = """
            2147483647 + 1                                  @ overflow: 2147483647 + 1 does not fit the type int
            4611686018427387904 * 2                         @ CAST an operand AS DECIMAL(38,0)
            abs(-9223372036854775807 - 1)                   @ overflow
            (-9223372036854775807 - 1) DIV -1               @ overflow
            CAST(repeat('9', 38) AS decimal(38,0)) + 1      @ overflow
            round(127Y, -1)                                 @ overflow
            repeat('ab', 2000000000)                        @ more than 16 MB
            lpad('a', 2000000000, 'x')                      @ more than 16 MB
            'a' RLIKE '('                                   @ '(' is no regular expression
            repeat('ab', 500000) RLIKE '(a|b)*c'            @ repeats a group too often
            regexp_replace('a', 'a', '$')                   @ cannot use its replacement
            date_format('2020-01-01', 'yyyy-MM-ddTHH')      @ is no date pattern
            from_utc_timestamp('2020-01-01', 'Mars')        @ 'Mars' is no time zone
            subtsr('a', 1)                                  @ Did you mean substr?
            substr('a')                                     @ substr cannot take 1 argument
            DATE '2020-01-01' > 20200101                    @ cannot compare date with int
            """)
    void whatCannotBeComputedIsAClearError(String expression, String message) {
        assertThatThrownBy(() -> evaluate(expression))
                .isInstanceOf(UnskewException.class)
                .hasMessageContaining(message);
    }

    @Test
    void theClockAndTheZoneAreTheQuerys() {
        QueryTime time = new QueryTime(Instant.parse("2020-01-01T20:00:00Z"), ZoneId.of("Asia/Shanghai"));
        assertThat(time.during(() -> evaluate(
                        "concat_ws('|', current_date, from_unixtime(0), unix_timestamp('1970-01-01 08:00:05'))")))
                .isEqualTo("string 2020-01-02|1970-01-01 08:00:00|5");
    }
}
