package io.unskew.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.sql.CreateTable;
import io.unskew.sql.Syntax;
import io.unskew.sql.TableName;
import io.unskew.table.FormatKind;
import io.unskew.table.Storage;
import io.unskew.table.Table;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;

class DefinitionsTest {
    private static final Path LOCATION = new Path("file:/data/it's ${here}");
    private static final String CHARACTERS = "ab1 9`'\"\\,;|$%{}_-#\t\001é東";
    private static final List<Type> TYPES = List.of(
            Type.INT,
            Type.STRING,
            Type.decimal(38, 10),
            Type.varchar(7),
            Type.TIMESTAMP,
            Type.nested("map<string,array<struct<a:int>>>"));

    private static Table parse(String ddl) throws IOException {
        CreateTable definition = Syntax.createTables(ddl).getFirst();
        return Definitions.table(
                new Configuration(false), definition.withName(new TableName("default", "t")), LOCATION);
    }

    private static Storage storage(String clauses) throws IOException {
        return parse("CREATE TABLE t (a int) " + clauses).storage();
    }

    @Test
    void anyTableReadsBackFromItsOwnDefinition() throws IOException {
        Random random = new Random(7);
        for (int round = 0; round < 500; round++) {
            Schema columns = new Schema(IntStream.range(0, 1 + random.nextInt(3))
                    .mapToObj(index -> new Field(text(random, 4) + index, TYPES.get(random.nextInt(TYPES.size()))))
                    .toList());
            Table.Skew skew = new Table.Skew(
                    List.of(columns.field(0).name()), List.of(List.of(text(random, 3))), random.nextBoolean());
            Table table = new Table(
                    "t",
                    LOCATION,
                    columns,
                    random.nextBoolean() ? Schema.EMPTY : Schema.of(new Field(text(random, 3) + "p", Type.DATE)),
                    storage(random),
                    false,
                    random.nextBoolean() ? null : skew,
                    0,
                    null);

            assertThat(parse(Definitions.ddl(table))).as(Definitions.ddl(table)).isEqualTo(table);
        }
    }

    private static Storage storage(Random random) {
        return switch (random.nextInt(3)) {
            case 0 ->
                Storage.of(FormatKind.TEXT)
                        .with(Storage.DELIMITER, text(random, 2))
                        .with(Storage.NULL, text(random, 3))
                        .with(Storage.ESCAPE, random.nextBoolean() ? "\\" : "7")
                        .with(Storage.COMPRESSION, "gzip");
            case 1 ->
                Storage.of(FormatKind.CSV)
                        .with(Storage.DELIMITER, text(random, 1))
                        .with(Storage.HEADER, Integer.toString(random.nextInt(3)))
                        .with(Storage.NULL, text(random, 2));
            default ->
                Storage.of(List.of(FormatKind.AVRO, FormatKind.PARQUET, FormatKind.ORC)
                                .get(random.nextInt(3)))
                        .with(
                                Storage.COMPRESSION,
                                List.of("none", "snappy", "zstd").get(random.nextInt(3)));
        };
    }

    private static String text(Random random, int longest) {
        return random.ints(1 + random.nextInt(longest), 0, CHARACTERS.length())
                .mapToObj(at -> CHARACTERS.substring(at, at + 1))
                .collect(Collectors.joining());
    }

    @Test
    void aDelimiterIsAByteNumberWhereItCanBeAndOtherwiseItsFirstCharacter() throws IOException {
        Map<String, String> meanings = Map.of("9", "\t", "-2", "\u00fe", "||", "|", "\\001", "\001", "", "\001");
        for (Map.Entry<String, String> meaning : meanings.entrySet()) {
            assertThat(storage("ROW FORMAT DELIMITED FIELDS TERMINATED BY '" + meaning.getKey() + "'")
                            .options())
                    .containsEntry(Storage.DELIMITER, meaning.getValue());
        }
    }

    @Test
    void tablePropertiesOverrideThoseOfTheSerDe() throws IOException {
        assertThat(storage("ROW FORMAT DELIMITED NULL DEFINED AS 'a' TBLPROPERTIES ('serialization.null.format' = '')")
                        .options())
                .containsEntry(Storage.NULL, "");
    }

    @Test
    void aDeclaredCsvHasNoHeaderUnlessItSaysSo() throws IOException {
        assertThat(storage("ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'"))
                .isEqualTo(new Storage(FormatKind.CSV, Map.of(Storage.DELIMITER, ",", Storage.HEADER, "0")));
    }

    @Test
    void aKnownSerDeInTheWrongContainerIsRefused() {
        assertThatThrownBy(
                        () -> storage(
                                "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.lazybinary.LazyBinarySerDe' STORED AS SEQUENCEFILE"))
                .hasMessageContaining("LazyBinarySerDe");
        assertThatThrownBy(() -> storage("ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde' STORED AS ORC"))
                .hasMessageContaining("OpenCSVSerde with ORC");
    }
}
