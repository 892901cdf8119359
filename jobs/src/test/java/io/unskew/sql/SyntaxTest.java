package io.unskew.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.unskew.table.Table;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SyntaxTest {
    @Test
    void readsATableAsShowCreateTablePrintsIt() {
        CreateTable table = Syntax.createTables("""
                CREATE EXTERNAL TABLE `Web.Clicks`(
                  `user id` bigint COMMENT 'who; or what',
                  `tags` map<string,array<struct<from:int,`a b`:decimal(4,1)>>>,
                  `date` varchar(10) NOT NULL DISABLE)
                COMMENT 'it\\'s -- raw'
                PARTITIONED BY (
                  `ds` string)
                CLUSTERED BY (`user id`) SORTED BY (`date` DESC) INTO 8 BUCKETS
                SKEWED BY (`user id`, `date`) ON ((-1, 'x'), (2, "y")) STORED AS DIRECTORIES
                ROW FORMAT SERDE 'a.b.Serde' WITH SERDEPROPERTIES ('field.delim'='\\u0001', 'escape.delim'='\\\\')
                STORED AS INPUTFORMAT 'In' OUTPUTFORMAT 'Out'
                LOCATION 'hdfs://nn/clicks'
                TBLPROPERTIES ('skip.header.line.count'='1')
                """).getFirst();

        assertThat(table.name()).isEqualTo(new TableName("web", "clicks"));
        assertThat(table.external()).isTrue();
        assertThat(table.columns())
                .hasToString(
                        "user id bigint, tags map<string,array<struct<from:int,`a b`:decimal(4,1)>>>, date varchar(10)");
        assertThat(table.partitionColumns()).hasToString("ds string");
        assertThat(table.buckets()).isEqualTo(8);
        assertThat(table.skew())
                .isEqualTo(new Table.Skew(
                        List.of("user id", "date"), List.of(List.of("-1", "x"), List.of("2", "y")), true));
        assertThat(table.storage())
                .isEqualTo(new StorageClause(
                        "a.b.Serde", Map.of("field.delim", "\001", "escape.delim", "\\"), null, "In", "Out", null));
        assertThat(table.location()).isEqualTo("hdfs://nn/clicks");
        assertThat(table.properties()).containsExactly(Map.entry("skip.header.line.count", "1"));
    }

    @Test
    void aDefinitionFileMayHaveAByteOrderMarkCrlfAndTheStatementsAroundItsTables() {
        List<CreateTable> tables = Syntax.createTables(
                "\uFEFF-- it's a dump\r\nset a=/x/*;\r\nUSE Shop;\r\nDROP TABLE IF EXISTS a;\r\n"
                        + "create table a (k int) row format delimited fields terminated by ';'\r\ncreate table other.b (k int)");

        assertThat(tables).extracting(table -> table.name().toString()).containsExactly("shop.a", "other.b");
        assertThat(tables.getFirst().storage().serdeProperties()).containsEntry("field.delim", ";");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            2147483647           | int
            -2147483648          | int
            2147483648           | bigint
            -9223372036854775808 | bigint
            9223372036854775808  | decimal(19,0)
            1.50                 | decimal(2,1)
            0.001                | decimal(3,3)
            1e3                  | double
            7Y                   | tinyint
            100BD                | decimal(3,0)
            DATE '2020-02-29'    | date
            """)
    void typesLiteralsAsHiveDoes(String literal, String type) {
        assertThat(Syntax.literals(literal).getFirst().getFirst().type()).hasToString(type);
    }

    @Test
    void anyQuotedStringOrNameReadsBackUnchanged() {
        Random random = new Random(1);
        String alphabet = "ab07u%_;-/*${}'\"`\\\t\r\n\001\000é中 ";
        for (int round = 0; round < 500; round++) {
            String text = random.ints(1 + random.nextInt(8), 0, alphabet.length())
                    .mapToObj(at -> alphabet.substring(at, at + 1))
                    .collect(Collectors.joining());
            String ddl = "CREATE TABLE t (%s int) LOCATION %s;".formatted(Sql.quoteName(text), Sql.quoteString(text));
            CreateTable table = Syntax.createTables(ddl).getFirst();

            assertThat(table.columns().names()).as(ddl).containsExactly(text);
            assertThat(table.location()).as(ddl).isEqualTo(text);
            assertThat(Variables.substitute(Sql.quoteString(text), Map.of())).isEqualTo(Sql.quoteString(text));
        }
    }

    @Test
    void variablesAreFilledInStringsButNotInComments() {
        Map<String, String> values = Map.of("day", "${y}-01", "y", "2020", "n", "y");

        assertThat(Variables.substitute("'--${hivevar:day}' ${hiveconf:${n}} -- ${unset}\n/* ${unset} */ '$'", values))
                .isEqualTo("'--2020-01' 2020 -- ${unset}\n/* ${unset} */ '$'");
        assertThatThrownBy(() -> Variables.substitute("${hivevar:nope}", values))
                .hasMessageContaining("--define nope=");
    }

    @Test
    void variablesThatNameThemselvesAreRefused() {
        assertThatThrownBy(() -> Variables.substitute("${a}", Map.of("a", "${a}")))
                .hasMessageContaining("names itself");
        assertThatThrownBy(() -> Variables.substitute("${a}", Map.of("a", "${a}${a}${a}")))
                .hasMessageContaining("at most");
    }

    @Test
    void aScriptIsCutOnlyAtSemicolonsOutsideQuotesAndComments() {
        List<Fragment> parts = Fragment.split("SET a=it's;\n-- b;\n  SELECT ';', `;` /* ; */;;\nset p=';'; x", "f");

        assertThat(parts)
                .containsExactly(
                        new Fragment("SET a=it's", "f", 1, 1),
                        new Fragment("SELECT ';', `;` /* ; */", "f", 3, 3),
                        new Fragment("set p=';'", "f", 4, 1),
                        new Fragment("x", "f", 4, 12));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            id                | --schema, column 3: expected a name, but found the end.
            id long           | --schema, column 4: long is not a type.
            id int, ID string | --schema, column 9: column ID is listed twice.
            from int          | --schema, column 1: expected a name, but found 'from'. If that is a name, put it in backticks.
            n decimal(39,2)   | --schema, column 3: decimal(39,2) is not a type
            """)
    void aWrongSchemaNamesThePlace(String schema, String message) {
        assertThatThrownBy(() -> Syntax.schema(schema)).hasMessageStartingWith(message);
    }
}
