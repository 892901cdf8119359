package io.unskew.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.unskew.sql.CreateTable;
import io.unskew.sql.Syntax;
import io.unskew.table.Table;
import io.unskew.table.TableFiles;
import io.unskew.table.TableScan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogTest {
    private final Configuration conf = new Configuration();
    private final List<String> notes = new ArrayList<>();

    @TempDir
    Path folder;

    private Catalog catalog;

    @BeforeEach
    void openWarehouse() throws IOException {
        catalog = open("w", "");
    }

    private Catalog open(String warehouse, String ddl) throws IOException {
        CatalogOptions options = new CatalogOptions(
                parse(ddl),
                warehouse == null
                        ? null
                        : Locations.resolve(conf, folder.resolve(warehouse).toString()),
                null,
                ReadOptions.NONE);
        return Catalog.open(
                conf,
                options,
                () -> Locations.resolve(
                        conf, Files.createTempDirectory(folder, "scratch").toString()),
                notes::add);
    }

    private List<CreateTable> parse(String ddl) {
        return Syntax.createTables(ddl.replace("@/", folder + "/"));
    }

    private static void create(Catalog in, List<CreateTable> tables) throws IOException {
        for (CreateTable table : tables) {
            in.entries().create(table);
        }
    }

    private Path write(String name) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), "1\n");
    }

    private List<String> filesOf(String table) throws IOException {
        return TableFiles.list(conf, TableScan.all(catalog.table(table)), notes::add).stream()
                .map(file -> folder.relativize(Path.of(file.path().toUri())) + " " + file.partition())
                .toList();
    }

    @Test
    void aMovedWarehouseStillHasItsDatabasesAndTables() throws IOException {
        catalog.entries().createDatabase("Shop", false);
        create(
                catalog,
                parse("CREATE TABLE shop.own (n int); CREATE EXTERNAL TABLE shop.lent (n int) LOCATION '@/outside'"));
        write("w/shop.db/own/f");
        write("outside/f");

        Files.move(folder.resolve("w"), folder.resolve("moved"));
        catalog = open("moved", "");
        catalog.use("shop");

        assertThat(catalog.databases()).containsExactly("default", "shop");
        assertThat(catalog.tables("shop")).containsExactly("lent", "own");
        assertThat(filesOf("OWN")).containsExactly("moved/shop.db/own/f []");
        assertThat(filesOf("shop.lent")).containsExactly("outside/f []");
    }

    @Test
    void dropDeletesOnlyWhatTheWarehouseManages() throws IOException {
        catalog = open("w", "CREATE TABLE described (n int) LOCATION '@/described'");
        create(
                catalog,
                parse("CREATE TABLE own (n int); CREATE EXTERNAL TABLE inside (n int);"
                        + " CREATE EXTERNAL TABLE outside (n int) LOCATION '@/outside'"));
        List<Path> kept = List.of(write("w/inside/f"), write("outside/f"), write("described/f"));
        write("w/own/f");

        for (String table : catalog.tables("default")) {
            catalog.entries().drop(table, false);
        }

        assertThat(catalog.tables("default")).isEmpty();
        assertThat(folder.resolve("w/own")).doesNotExist();
        assertThat(kept).allMatch(Files::exists);
    }

    @Test
    void aManagedTableNeverAdoptsFilesThatItsDropWouldDelete() throws IOException {
        write("w/photos/f");

        assertThatThrownBy(() -> create(catalog, parse("CREATE TABLE photos (n int)")))
                .hasMessageContaining("holds files already");
        assertThatThrownBy(() -> create(catalog, parse("CREATE TABLE everything (n int) LOCATION '@/'")))
                .hasMessageContaining("would delete the warehouse");
        assertThatThrownBy(() -> create(catalog, parse("CREATE TABLE `a/b` (n int)")))
                .hasMessageContaining("cannot name a table");
    }

    @Test
    void partitionsElsewhereAndDroppedOnesLastBetweenRuns() throws IOException {
        create(catalog, parse("CREATE EXTERNAL TABLE t (n int) PARTITIONED BY (hr int) LOCATION '@/t'"));
        write("t/hr=10/f");
        Path dropped = write("t/hr=2/f");
        write("archive/f");
        catalog.contents()
                .addPartition("t", Map.of("HR", "09"), folder.resolve("archive").toString(), false);
        catalog.contents().addPartition("t", Map.of("hr", "11"), null, false);
        catalog.contents().dropPartitions("t", Map.of("hr", "2"), false);

        catalog = open("w", "");

        assertThat(catalog.partitions(catalog.table("t"))).containsExactly(List.of("9"), List.of("10"), List.of("11"));
        assertThat(filesOf("t")).containsExactly("archive/f [9]", "t/hr=10/f [10]");
        assertThat(dropped).exists();

        catalog.contents().addPartition("t", Map.of("hr", "2"), null, false);

        assertThat(filesOf("t")).contains("t/hr=2/f [2]");
    }

    @Test
    void aPartialClauseDropsEveryMatchingPartitionOfAManagedTable() throws IOException {
        create(catalog, parse("CREATE TABLE t (n int) PARTITIONED BY (ds string, hr int)"));
        for (String partition : List.of("ds=a/hr=1", "ds=a/hr=2", "ds=b/hr=1")) {
            write("w/t/" + partition + "/f");
        }

        catalog.contents().dropPartitions("t", Map.of("hr", "1"), false);

        assertThat(filesOf("t")).containsExactly("w/t/ds=a/hr=2/f [a, 2]");
        assertThat(folder.resolve("w/t/ds=b")).doesNotExist();
    }

    @Test
    void aRehearsalRemembersChangesAndMakesNone() throws IOException {
        create(catalog, parse("CREATE TABLE old (n int)"));
        Path rows = write("w/old/f");
        Catalog rehearsal = catalog.rehearsal();

        rehearsal.entries().drop("old", false);
        rehearsal.entries().createDatabase("d", false);
        create(
                rehearsal,
                parse("CREATE TABLE old (s string); CREATE TABLE d.t (n int); CREATE TEMPORARY TABLE brief (n int)"));
        rehearsal.entries().rename("d.t", "d.u");
        rehearsal.use("d");

        assertThat(rehearsal.table("default.old").columns().names()).containsExactly("s");
        assertThat(rehearsal.tables("d")).containsExactly("u");
        assertThat(catalog.table("old").columns().names()).containsExactly("n");
        try (Stream<Path> all = Files.walk(folder)) {
            assertThat(all.filter(Files::isRegularFile))
                    .containsExactlyInAnyOrder(rows, rows.resolveSibling("_table.sql"));
        }
        assertThat(folder.resolve("w/d.db")).doesNotExist();
    }

    @Test
    void aTemporaryTableHidesALastingOneUntilItIsDropped() throws IOException {
        create(catalog, parse("CREATE TABLE t (lasting int); CREATE TEMPORARY TABLE t (brief int)"));
        assertThat(catalog.table("t").columns().names()).containsExactly("brief");

        catalog.entries().drop("t", false);

        assertThat(catalog.table("t").columns().names()).containsExactly("lasting");
    }

    @Test
    void withNoWarehouseOnlyExternalAndTemporaryTablesCanBeCreated() throws IOException {
        catalog = open(null, "");
        create(catalog, parse("CREATE EXTERNAL TABLE e (n int) LOCATION '@/e'; CREATE TEMPORARY TABLE t (n int)"));

        assertThat(catalog.tables("default")).containsExactly("e", "t");
        assertThat(open(null, "").exists("e")).isFalse();
        assertThatThrownBy(() -> create(catalog, parse("CREATE TABLE m (n int)")))
                .hasMessageContaining("--warehouse");
    }

    @Test
    void rowsWrittenUnderOneListOfSkewedValuesAreNotPrunedByAnother() throws IOException {
        create(catalog, parse("CREATE TABLE t (k int) SKEWED BY (k) ON (1) STORED AS DIRECTORIES"));
        write("w/t/HIVE_DEFAULT_LIST_BUCKETING_DIR_NAME/f");

        catalog.contents().setSkew("t", Syntax.skew("k ON (2) STORED AS DIRECTORIES"));

        assertThat(catalog.table("t").skew()).isEqualTo(new Table.Skew(List.of("k"), List.of(List.of("2")), false));
        assertThat(notes).singleElement().asString().contains("hint");
    }

    @Test
    void renameMovesAManagedTablesFolder() throws IOException {
        create(catalog, parse("CREATE TABLE a (n int)"));
        write("w/a/f");

        catalog.entries().rename("a", "b");

        assertThat(filesOf("b")).containsExactly("w/b/f []");
        assertThatThrownBy(() -> catalog.table("a")).hasMessageContaining("there is no table a");
    }
}
