package io.unskew.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.unskew.data.UsageException;
import io.unskew.plan.Plan;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BinderTest {
    @ParameterizedTest
    @CsvSource(delimiter = '@', quoteCharacter = '"', textBlock = """
            SELECT amout FROM a                              @ column 8: unknown column amout in a. Did you mean amount?
            SELECT x.k FROM a                                @ unknown table alias x.
            SELECT k FROM a JOIN b ON a.k = b.k              @ column k is ambiguous. Write a.k or b.k.
            SELECT 1 FROM a JOIN a ON true                   @ two tables are called a.
            SELECT b.k FROM a LEFT SEMI JOIN b ON a.k = b.k  @ b is the right side of a semi or anti join
            SELECT val, count(*) FROM a GROUP BY k           @ column 8: column val is neither grouped nor aggregated.
            SELECT k FROM a WHERE sum(k) > 1                 @ sum is an aggregate, which cannot be used in WHERE. Use HAVING.
            SELECT max(sum(k)) FROM a                        @ cannot be used in another aggregate
            SELECT k FROM a WHERE val                        @ WHERE needs a condition, but val is of type string.
            SELECT k FROM a ORDER BY 2                       @ there is no column 2.
            SELECT DISTINCT k FROM a ORDER BY val            @ only be ordered by what is selected
            SELECT * FROM b                                  @ column tags is array<string>
            SELECT tags[0] FROM b                            @ column tags is array<string>
            SELECT k FROM a UNION SELECT k, val FROM b       @ the two sides of UNION have 1 and 2 columns.
            SELECT k FROM a WHERE k IN (SELECT k, val FROM b) @ must select 1 column, not 2.
            SELECT latest(val) FROM a                        @ latest takes one partition column
            SELECT k FROM a WHERE                            @ column 22: expected an expression, but found the end.
            SELECT k, FROM a                                 @ column 11: expected an expression or '*', but found 'FROM'.
            SELECT 'abc FROM a                               @ column 8: this ' is never closed.
            SELECT rank() OVER (ORDER BY k) FROM a           @ OVER (window functions) is not supported.
            SELECT t FROM b LATERAL VIEW explode(tags) x AS t @ LATERAL VIEW is not supported.
            SELECT TRANSFORM(k) USING 'cat' FROM a           @ TRANSFORM is not supported.
            SELECT k FROM a GROUP BY k WITH ROLLUP           @ ROLLUP is not supported.
            ADD JAR /lib/udf.jar                             @ ADD JAR is not supported.
            CREATE TEMPORARY FUNCTION f AS 'F'               @ CREATE TEMPORARY FUNCTION is not supported.
            ALTER TABLE a SET LOCATION '/x'                  @ ALTER TABLE ... SET is not supported.
            SELECT (SELECT max(k) FROM b WHERE b.k < a.k) FROM a @ not supported with a correlation other than equality
            SELECT (SELECT k FROM b WHERE b.k = a.k LIMIT 1) FROM a @ LIMIT in a correlated subquery is not supported.
            """)
    void aMistakeIsNamedWithItsPlace(String query, String message) {
        assertThatThrownBy(() -> Tables.bind("\n" + query))
                .isInstanceOf(SqlException.class)
                .hasMessageStartingWith("line 2, column ")
                .hasMessageContaining(message);
    }

    @Test
    void unnamedAndRepeatedColumnsGetNames() {
        assertThat(Tables.bind("SELECT a.val, a.k + 1, b.val, CAST(amount AS int), b.val FROM a, b")
                        .schema()
                        .names())
                .containsExactly("val", "_c1", "b_val", "amount", "val_4");
    }

    @Test
    void aNestedColumnMayPassThroughAStarThatNothingReads() {
        assertThat(Tables.bind("SELECT val FROM (SELECT * FROM b) x").schema()).hasToString("val string");
    }

    @Test
    void aWithQueryAndTheSourceOfSeveralInsertsAreOneNode() {
        assertThat(scans(List.of(Tables.bind("WITH w AS (SELECT k FROM a) SELECT 1 FROM w x JOIN w y ON x.k = y.k"))))
                .hasSize(1);
        List<QueryBinder.Output> inserts =
                Tables.outputs("FROM a INSERT INTO x SELECT k INSERT INTO y SELECT count(*)");
        assertThat(scans(inserts.stream().map(QueryBinder.Output::rows).toList()))
                .hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({
        "MAPJOIN(b), BROADCAST_RIGHT",
        "mapjoin(A), BROADCAST_LEFT",
        "STREAMTABLE(a), STREAM_LEFT",
        "OTHER(a), NONE"
    })
    void aHintReachesItsJoin(String hint, Plan.Join.Hint expected) {
        Plan plan = Tables.bind("SELECT /*+ %s */ a.k FROM a JOIN b ON a.k = b.k".formatted(hint));

        assertThat(((Plan.Join) plan.inputs().getFirst()).hint()).isEqualTo(expected);
    }

    @Test
    void anOptionCannotSpillIntoAnotherClause() {
        List<Clauses.Source> sources = List.of(new Clauses.Source("a", Tables.ALL.table("a")));

        assertThatThrownBy(() -> Clauses.from(sources, List.of(), "k > 1 LIMIT 1", Tables.ALL))
                .isInstanceOf(UsageException.class)
                .hasMessageStartingWith("--where, column 7: expected the end");
    }

    @Test
    void longFlatListsBind() {
        assertThat(Tables.bind("SELECT k FROM a WHERE " + repeat("k > %d", " OR ", 5000))
                        .schema()
                        .size())
                .isEqualTo(1);
        assertThat(Tables.bind("SELECT k FROM a WHERE k IN (" + repeat("%d", ",", 20_000) + ")")
                        .schema()
                        .size())
                .isEqualTo(1);
        assertThat(Tables.bind(repeat("SELECT %d", " UNION ALL ", 2000)).inputs())
                .hasSize(2000);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '@', textBlock = """
            '('                  @ 1 @ ')'
            'NOT '               @ true @ ''
            '- '                 @ k @ ''
            '1 + '               @ 1 @ ''
            'abs('               @ 1 @ ')'
            '(SELECT '           @ 1 @ ')'
            '* FROM (SELECT '    @ 1 @ ') x'
            'CASE WHEN true THEN ' @ 1 @ ' END'
            """)
    void deepNestingIsRefusedAndModestNestingBinds(String open, String core, String close) {
        IntFunction<String> nested = depth ->
                "SELECT " + open.repeat(depth) + core + close.repeat(depth) + (open.startsWith("*") ? "" : " FROM a");

        assertThat(Tables.bind(nested.apply(60)).schema().size()).isEqualTo(1);
        assertThatThrownBy(() -> Tables.bind(nested.apply(20_000))).hasMessageContaining("more than 200 levels");
    }

    @Test
    void anEndlessChainOfWithQueriesIsRefused() {
        String chain = IntStream.range(0, 2000)
                .mapToObj(i -> ", w%d AS (SELECT k FROM w%d)".formatted(i + 1, i))
                .collect(Collectors.joining());

        assertThatThrownBy(() -> Tables.bind("WITH w0 AS (SELECT k FROM a)" + chain + " SELECT k FROM w2000"))
                .hasMessageContaining("more than 400 steps");
    }

    private static String repeat(String format, String separator, int count) {
        return IntStream.range(0, count).mapToObj(format::formatted).collect(Collectors.joining(separator));
    }

    private static Set<Plan> scans(List<Plan> plans) {
        Set<Plan> scans = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Plan plan : plans) {
            scans.addAll(plan instanceof Plan.Scan ? List.of(plan) : scans(plan.inputs()));
        }
        return scans;
    }
}
