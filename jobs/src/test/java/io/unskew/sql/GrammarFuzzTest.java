package io.unskew.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.unskew.data.UnskewException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Damages valid statements a word at a time. Each result must bind or be refused with its place; nothing may crash. */
class GrammarFuzzTest {
    private static final List<String> QUERIES = List.of(
            "SELECT DISTINCT a . k , - amount * 2 + 1 AS n FROM a LEFT JOIN b ON a . k = b . k WHERE a . val LIKE 'x%' ORDER BY n DESC LIMIT 3",
            "SELECT k , count ( DISTINCT val ) c FROM a GROUP BY 1 HAVING c > ( SELECT max ( k ) FROM b ) DISTRIBUTE BY k SORT BY c",
            "WITH w ( x ) AS ( SELECT k FROM a UNION ALL SELECT k FROM b ) SELECT * FROM w WHERE x NOT IN ( SELECT k FROM a WHERE a . k = x )",
            "FROM a FULL JOIN b USING ( k ) INSERT INTO t SELECT k , CAST ( ds AS date ) + INTERVAL '1' DAY INSERT INTO u SELECT sum ( k )",
            "SELECT CASE k WHEN 1 THEN NULL ELSE 1.5 END , ( k , val ) IN ( ( 1 , 'a' ) ) , split ( val , ',' ) [ 0 ] FROM a WHERE ds = latest ( ds )",
            "SELECT ( SELECT count ( * ) FROM b WHERE b . val = a . k ) FROM a WHERE k BETWEEN 1 AND 2 OR NOT EXISTS ( SELECT * FROM b WHERE b . k = a . k )",
            "SELECT * FROM ( VALUES ( 1 , 'a' ) , ( 2 , NULL ) ) v ( p , q ) EXCEPT ( SELECT k , val FROM a WHERE k IS NOT NULL )");
    private static final List<String> DEFINITIONS = List.of(
            "CREATE EXTERNAL TABLE d . t ( k decimal ( 9 , 2 ) COMMENT 'c' , s struct < a : array < int > > ) PARTITIONED BY ( ds char ( 8 ) ) LOCATION '/t' ;",
            "CREATE TABLE t ( k int , PRIMARY KEY ( k ) ) CLUSTERED BY ( k ) INTO 4 BUCKETS SKEWED BY ( k ) ON ( - 1 , ( 2 ) ) STORED AS DIRECTORIES",
            "USE x ; CREATE TABLE t ( k int ) ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t' NULL DEFINED AS '' STORED AS ORC TBLPROPERTIES ( 'a' = 'b' )");
    private static final List<String> STRAYS = List.of(
            "'", "`", "\\", "/*", "--", "\0", "中", "1e999", "99999999999999999999L", "'\\u12'", "1e-9999999999BD");

    @Test
    void aDamagedQueryBindsOrIsRefused() {
        assertThat(survivors(QUERIES, text -> {
                    if (Syntax.statement(Fragment.of(text, "")) instanceof HiveParser.QueryStatementContext query) {
                        new QueryBinder(Tables.ALL, QueryBinder.Views.NONE).outputs(query.query());
                    }
                }))
                .isPositive();
    }

    @Test
    void aDamagedDefinitionParsesOrIsRefused() {
        assertThat(survivors(DEFINITIONS, Syntax::createTables)).isPositive();
    }

    private static int survivors(List<String> valid, Consumer<String> read) {
        valid.forEach(read);
        Random random = new Random(7);
        List<String> words = Stream.concat(valid.stream().flatMap(text -> Stream.of(text.split(" "))), STRAYS.stream())
                .toList();
        int survivors = 0;
        for (int round = 0; round < Integer.getInteger("fuzz.rounds", 4000); round++) {
            List<String> damaged = new ArrayList<>(
                    List.of(valid.get(random.nextInt(valid.size())).split(" ")));
            for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
                int at = random.nextInt(damaged.size());
                switch (random.nextInt(4)) {
                    case 0 -> damaged.remove(at);
                    case 1 -> damaged.add(at, words.get(random.nextInt(words.size())));
                    case 2 -> Collections.swap(damaged, at, random.nextInt(damaged.size()));
                    default -> damaged.set(at, words.get(random.nextInt(words.size())));
                }
            }
            String text = String.join(" ", damaged);
            try {
                read.accept(text);
                survivors++;
            } catch (UnskewException refusal) {
                assertThat(refusal).as(text).hasMessageStartingWith("line 1").hasMessageNotContaining("expected ,");
            } catch (RuntimeException crash) {
                throw new AssertionError(text, crash);
            }
        }
        return survivors;
    }
}
