package io.unskew.table;

import static io.unskew.data.Type.DATE;
import static io.unskew.data.Type.INT;
import static io.unskew.data.Type.STRING;
import static io.unskew.table.TableFixture.CONF;
import static io.unskew.table.TableFixture.FAIL;
import static io.unskew.table.TableFixture.batch;
import static io.unskew.table.TableFixture.columns;
import static io.unskew.table.TableFixture.local;
import static io.unskew.table.TableFixture.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.unskew.data.Batch;
import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.expr.Expr;
import io.unskew.expr.Functions;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Random;
import java.util.SequencedMap;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableLayoutTest {
    private static final Storage TEXT = Storage.of(FormatKind.TEXT);

    private TableFixture tables;

    @BeforeEach
    void createFolder(@TempDir java.nio.file.Path folder) {
        tables = new TableFixture(folder);
    }

    @Test
    void hiddenNamesBelowTheRootAreNotData() throws IOException {
        tables.file("_x/f", "1")
                .file("_x/sub/f", "2")
                .file("_x/_tmp/f", "3")
                .file("_x/.f.crc", "4")
                .file("_x/g._COPYING_", "5");

        assertThat(rows(tables.inferred("_x"))).containsExactly("1", "2");
    }

    @Test
    void aPathThatExistsIsNoGlobWhateverItsCharacters() throws IOException {
        tables.file("a, b: [1] 50%/t=08:30/x:y", "1")
                .file("a, b: [1] 50%/t=09:30/x:y", "2")
                .file("a, b: [1] 50%/_t=0/x:y", "3");

        assertThat(rows(tables.inferred("a, b: [1] 50%"))).containsExactly("1|08:30", "2|09:30");
        assertThat(rows(tables.inferred("a, b: [1] 50%/*9:*"))).containsExactly("2|09:30");
        assertThat(rows(tables.inferred("a, b: [1] 50%/*/x:{y,z}"))).containsExactly("1|08:30", "2|09:30");
    }

    @Test
    void partitionValuesSurviveTheirFolderNames() throws IOException {
        Table table = partitioned(STRING, STRING);
        Batch rows = batch(table.schema().select(List.of(0, 2)), "1|a/b=c%41", "2|a/b=c%41", "3|é +", "4|NULL");

        assertThat(tables.write(table, List.of("08:30"), rows))
                .extracting(WrittenFile::folder, WrittenFile::rows, WrittenFile::bytes)
                .containsExactly(
                        org.assertj.core.groups.Tuple.tuple("a=08%3A30/b=a%2Fb%3Dc%2541", 2L, 4L),
                        org.assertj.core.groups.Tuple.tuple("a=08%3A30/b=é +", 1L, 2L),
                        org.assertj.core.groups.Tuple.tuple("a=08%3A30/b=__HIVE_DEFAULT_PARTITION__", 1L, 2L));
        assertThat(rows(table))
                .containsExactlyInAnyOrder("1|08:30|a/b=c%41", "2|08:30|a/b=c%41", "3|08:30|é +", "4|08:30|NULL");
        assertThat(tables.write(table, List.of("x"), rows.slice(0, 0))).isEmpty();
    }

    @Test
    void aPartitionColumnThatStartsWithAnUnderscoreDoesNotHideItsFolder() throws IOException {
        tables.file("t/" + PartitionNames.folder(List.of("_c1"), List.of("x")) + "/f", "1");

        assertThat(rows(tables.inferred("t"))).containsExactly("1|x");
        assertThat(tables.inferred("t").schema().names()).containsExactly("_c0", "_c1");
    }

    @Test
    void aLinkToNothingIsNotPassedOver() throws IOException {
        tables.file("t/f", "1");
        Files.createSymbolicLink(local(tables.path("t/g")), local(tables.path("unmounted/g")));

        assertThatThrownBy(() -> tables.inferred("t")).hasMessageContaining("t/g is a link to nothing");
    }

    @Test
    void aLinkThatLoopsIsRefused() throws IOException {
        tables.file("t/f", "1");
        java.nio.file.Path loop = Files.createSymbolicLink(local(tables.path("t/again")), local(tables.path("t")));

        assertThatThrownBy(() -> tables.inferred("t")).hasMessageContaining("a link that loops");
        Files.delete(loop);
    }

    @Test
    void prunedFoldersAreNeverListedAndNoMatchIsNoted() throws IOException {
        tables.file("t/a=1/b=1/_delta_log/0.json", "").file("t/a=2/b=1/f", "5").file("t/a=2/b=2/f", "oops");
        Table table = partitioned(INT, INT);
        List<String> notes = new ArrayList<>();

        assertThat(read(table, Expr.and(List.of(equal(table, 1, 2L), equal(table, 2, 1L)))))
                .containsExactly("5|2|1");
        assertThat(TableFiles.list(CONF, new TableScan(table, List.of(), equal(table, 1, 3L)), notes::add))
                .isEmpty();
        assertThat(notes).singleElement().asString().contains("matches no partition");
    }

    @Test
    void partitionsWithDataAreOrderedByTheirType() throws IOException {
        for (int day = 1; day <= 12; day++) {
            tables.file("t/a=" + day + "/f", day == 12 ? "" : "1");
        }
        tables.file("t/a=__HIVE_DEFAULT_PARTITION__/f", "1");

        assertThat(TableFiles.partitions(CONF, partitioned(INT)))
                .extracting(List::getFirst)
                .hasSize(12)
                .endsWith("9", "10", "11", null);
        assertThat(TableFiles.latest(CONF, partitioned(INT), 0)).isEqualTo(11L);
        assertThat(TableFiles.latest(CONF, partitioned(STRING), 0)).isEqualTo("9");
        assertThatThrownBy(() -> rows(partitioned(DATE))).hasMessageContaining("a=1 is not a date");
    }

    @Test
    void registeredPartitionsKeepTheirOwnPlaceAndFormat() throws IOException {
        tables.file("t/a=9/f", "9").file("elsewhere/f", "n\n1\n");
        Table table = partitioned(INT)
                .withRegistered(List.of(
                        new Table.Partition(List.of("1"), tables.path("elsewhere"), Storage.of(FormatKind.CSV)),
                        new Table.Partition(List.of("2"), tables.path("t/a=2"), TEXT)));

        assertThat(rows(table)).containsExactly("1|1");
    }

    @Test
    void skewedValuesGetFoldersThatReadersPruneBy() throws IOException {
        Table.Skew skew = new Table.Skew(List.of("a", "b"), List.of(List.of("s/1", "1"), List.of("s2", "2")), true);
        Table table = new Table("t", tables.path("t"), columns(STRING, INT), Schema.EMPTY, TEXT, false, skew, 0, null);
        String rest = PartitionNames.DEFAULT_BUCKET + "/" + PartitionNames.DEFAULT_BUCKET;

        assertThat(tables.write(table, List.of(), batch(table.columns(), "s/1|1", "s/1|2", "NULL|1")))
                .extracting(WrittenFile::folder)
                .containsExactly("a=s%2F1/b=1", rest);
        assertThat(read(table, Expr.and(List.of(equal(table, 0, "s/1"), equal(table, 1, 1L)))))
                .containsExactly("s/1|1");
        assertThat(read(table, equal(table, 1, 2L))).containsExactly("s/1|2", "NULL|1");
        assertThat(read(table, equal(table, 0, "s/1"))).hasSize(3);
        // A listed value with no folder may have been written before it was listed.
        assertThat(read(table, Expr.and(List.of(equal(table, 0, "s2"), equal(table, 1, 2L)))))
                .hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({
        "t/a=1/delta_0000001_0000001_0000/bucket_00000, t, transactional",
        "t/base_0000007/bucket_00000, t/base_0000007, transactional",
        "t/_delta_log/0.json, t/a=1, Delta",
        "t/_delta_log/0.json, t/a=*, Delta",
        "t/.hoodie/hoodie.properties, t, Hudi",
        "t/metadata/v1.metadata.json, t, Iceberg",
        "t/metadata/v1.metadata.json, t/data, Iceberg"
    })
    void tablesWithALogAreRefusedByName(String marker, String source, String name) throws IOException {
        tables.file(marker, "1").file("t/a=1/f", "1").file("t/data/f", "1");

        assertThatThrownBy(() -> tables.table(source, columns(INT))).hasMessageContaining(name);
    }

    @Test
    void splitsTileTheFilesInOrderAndAreEven() {
        Random random = new Random(5);
        for (int round = 0; round < 300; round++) {
            boolean plain = round % 2 == 0;
            long size = 1L + random.nextInt(round % 3 == 0 ? 500 : 5_000_000);
            List<DataFile> files = IntStream.range(0, random.nextInt(40))
                    .mapToObj(n -> new DataFile(
                            new Path("/" + n + (plain || n % 2 == 0 ? "" : ".gz")),
                            random.nextLong(1 + (size << 3 >> random.nextInt(12))),
                            0,
                            TEXT,
                            List.of()))
                    .toList();
            List<List<FileSlice>> splits = Splits.plan(files, size);

            SequencedMap<DataFile, Long> covered = new LinkedHashMap<>();
            for (List<FileSlice> split : splits) {
                for (FileSlice slice : split) {
                    assertThat(slice.start()).isEqualTo(covered.getOrDefault(slice.file(), 0L));
                    assertThat(slice.start() == 0
                                    || !slice.file().path().getName().endsWith(".gz"))
                            .isTrue();
                    covered.put(slice.file(), slice.end());
                }
                assertThat(split.stream().mapToLong(FileSlice::length).sum())
                        .isBetween(1L, plain ? size * 5 / 4 + 1 : Long.MAX_VALUE);
            }
            assertThat(covered.keySet())
                    .containsExactlyElementsOf(
                            files.stream().filter(file -> file.length() > 0).toList());
            covered.forEach((file, end) -> assertThat(end).isEqualTo(file.length()));
        }
    }

    @Test
    void manySmallFilesShareASplit() {
        List<DataFile> files = Collections.nCopies(1000, new DataFile(new Path("/f"), 96_000, 0, TEXT, List.of()));

        assertThat(Splits.plan(files, 30_000_000))
                .extracting(List::size)
                .hasSize(4)
                .allSatisfy(count -> assertThat(count).isBetween(230, 270));
    }

    private Table partitioned(Type... keys) {
        return new Table(
                "t", tables.path("t"), Schema.of(new Field("n", INT)), columns(keys), TEXT, false, null, 0, null);
    }

    private static Expr equal(Table table, int column, Object value) {
        return Functions.call(
                "=",
                Expr.column(table.schema(), column),
                new Expr.Literal(value, table.schema().type(column)));
    }

    private static List<String> read(Table table, Expr filter) throws IOException {
        return rows(new TableScan(table, TableScan.all(table).columns(), filter), Long.MAX_VALUE, FAIL);
    }
}
