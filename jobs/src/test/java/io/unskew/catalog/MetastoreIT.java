package io.unskew.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.trino.hive.thrift.metastore.ColumnStatistics;
import io.trino.hive.thrift.metastore.ColumnStatisticsData;
import io.trino.hive.thrift.metastore.ColumnStatisticsDesc;
import io.trino.hive.thrift.metastore.ColumnStatisticsObj;
import io.trino.hive.thrift.metastore.GetTableRequest;
import io.trino.hive.thrift.metastore.LongColumnStatsData;
import io.trino.hive.thrift.metastore.Partition;
import io.trino.hive.thrift.metastore.PartitionsStatsRequest;
import io.trino.hive.thrift.metastore.StorageDescriptor;
import io.trino.hive.thrift.metastore.TableStatsRequest;
import io.unskew.cli.Terminal;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands against a real Metastore, whose contents the tests set and check through Thrift. */
class MetastoreIT {
    @TempDir
    static Path home;

    private static MetastoreServer server;
    private static MetastoreClient thrift;

    @TempDir
    Path folder;

    private Terminal terminal;

    @BeforeAll
    static void start() throws Exception {
        server = MetastoreServer.start(home, Map.of());
        Configuration conf = new Configuration();
        thrift = new MetastoreClient(conf, new HiveSite(conf), List.of(URI.create(server.uri())));
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @BeforeEach
    void writeInput() throws IOException {
        terminal = new Terminal(folder);
        terminal.write("in.csv", "n,ds", "1,a", "2,b/c", "3,");
    }

    private Terminal.Result run(String line, String... more) {
        return terminal.run(line + " --metastore " + server.uri(), more);
    }

    private List<String> sql(String script) {
        return run("sql", "-e", script).rows();
    }

    private static Partition partition(String table, String name) throws IOException {
        return thrift.call("read", hive -> hive.getPartitionByName("default", table, name));
    }

    private static List<String> partitionNames(String table) throws IOException {
        return thrift.call("list", hive -> hive.getPartitionNames("default", table, (short) -1));
    }

    @Test
    void writtenPartitionsAreRegisteredAndUnregisteredFoldersAreNotRead() throws IOException {
        sql(
                "CREATE DATABASE shop; CREATE EXTERNAL TABLE shop.sales (n int) PARTITIONED BY (ds string) LOCATION '@/sales'");
        terminal.write("sales/ds=stray/file", "99");

        run("copy @/in.csv --output shop.sales --append").rows();

        assertThat(thrift.<List<String>>call("list", hive -> hive.getPartitionNames("shop", "sales", (short) -1)))
                .containsExactlyInAnyOrder("ds=a", "ds=b%2Fc", "ds=__HIVE_DEFAULT_PARTITION__");
        assertThat(terminal.run("copy Shop.Sales -conf " + server.hiveSite()).rows())
                .containsExactlyInAnyOrder("1|a", "2|b/c", "3|\\N");
        assertThat(run("partitions shop.sales --latest").out()).isEqualTo("b/c\n");
        assertThat(run("copy shop.sale").error(1)).contains("Did you mean sales?");
        assertThat(run("copy @/in.csv --output shop.sale").error(1)).contains("Did you mean sales?");
    }

    @Test
    void aFailedWriteRegistersNothing() throws IOException {
        sql("CREATE TABLE small (n tinyint) PARTITIONED BY (ds string)");

        run("copy @/in.csv --select 'n * 100, ds' --output default.small --append")
                .error(1);

        assertThat(partitionNames("small")).isEmpty();
    }

    @Test
    void eachPartitionKeepsItsOwnLocationAndFormat() throws IOException {
        sql("CREATE EXTERNAL TABLE mixed (n int, s string) PARTITIONED BY (ds string) STORED AS ORC LOCATION '@/mixed';"
                + "INSERT INTO mixed PARTITION (ds = 'new') SELECT 1, 'orc';"
                + "ALTER TABLE mixed ADD PARTITION (ds = 'old') LOCATION '@/archive'");
        terminal.write("archive/file", "2,text");
        Partition old = partition("mixed", "ds=old");
        StorageDescriptor layout = old.getSd();
        layout.setInputFormat(HiveFormat.TEXTFILE.inputFormat).setOutputFormat(HiveFormat.TEXTFILE.outputFormat);
        layout.getSerdeInfo().setSerializationLib(HiveFormat.TEXTFILE.serde).setParameters(Map.of("field.delim", ","));
        thrift.change("alter", hive -> hive.alterPartition("default", "mixed", old));

        sql("INSERT INTO mixed PARTITION (ds = 'old') SELECT 3, 'added'");

        assertThat(run("copy mixed").rows()).containsExactlyInAnyOrder("1|orc|new", "2|text|old", "3|added|old");
        assertThat(terminal.files("archive")).containsExactlyInAnyOrder("file", "part");
        assertThat(run("sql", "-e", "INSERT INTO mixed PARTITION (ds) SELECT 4, 'x', 'old'")
                        .error(1))
                .contains("location or format of its own");

        sql("INSERT OVERWRITE TABLE mixed PARTITION (ds = 'old') SELECT 5, 'replaced'");

        assertThat(run("copy mixed").rows()).containsExactlyInAnyOrder("1|orc|new", "5|replaced|old");
        assertThat(terminal.files("archive")).containsExactly("part.orc");
        assertThat(partition("mixed", "ds=old").getSd().getInputFormat()).isEqualTo(HiveFormat.ORC.inputFormat);
    }

    @Test
    void aWriteClearsTheStatisticsOfItsPartitionAlone() throws IOException {
        sql("CREATE TABLE counted (n int) PARTITIONED BY (ds string)");
        run("copy @/in.csv --where 'n < 3' --select 'n, n' --output default.counted --append")
                .rows();
        for (String name : List.of("ds=1", "ds=2")) {
            ColumnStatistics columns =
                    statistics(new ColumnStatisticsDesc(false, "default", "counted").setPartName(name));
            thrift.change("analyze", hive -> hive.updatePartitionColumnStatistics(columns));
            Partition analyzed = partition("counted", name);
            analyzed.putToParameters("numRows", "1");
            analyzed.putToParameters(
                    "COLUMN_STATS_ACCURATE", "{\"BASIC_STATS\":\"true\",\"COLUMN_STATS\":{\"n\":\"true\"}}");
            thrift.change("analyze", hive -> hive.alterPartition("default", "counted", analyzed));
        }

        run("copy @/in.csv --select n --partition ds=1 --output default.counted --append")
                .rows();

        assertThat(partition("counted", "ds=1").getParameters()).doesNotContainKeys("numRows", "COLUMN_STATS_ACCURATE");
        assertThat(partition("counted", "ds=2").getParameters()).containsEntry("numRows", "1");
        var request = new PartitionsStatsRequest("default", "counted", List.of("n"), List.of("ds=1", "ds=2"));
        assertThat(thrift.call("read", hive -> hive.getPartitionsStatisticsReq(request))
                        .getPartStats())
                .containsOnlyKeys("ds=2");
    }

    @Test
    void aWriteClearsTheColumnStatisticsOfAnUnpartitionedTable() throws IOException {
        sql("CREATE TABLE flat AS SELECT 1 AS n");
        thrift.change(
                "analyze",
                hive -> hive.updateTableColumnStatistics(
                        statistics(new ColumnStatisticsDesc(true, "default", "flat"))));
        var request = new TableStatsRequest("default", "flat", List.of("n"));
        assertThat(thrift.call("read", hive -> hive.getTableStatisticsReq(request))
                        .getTableStats())
                .hasSize(1);

        sql("INSERT INTO flat SELECT 2");

        assertThat(thrift.call("read", hive -> hive.getTableStatisticsReq(request))
                        .getTableStats())
                .isEmpty();
    }

    private static ColumnStatistics statistics(ColumnStatisticsDesc of) {
        return new ColumnStatistics(
                of,
                List.of(new ColumnStatisticsObj(
                        "n", "int", ColumnStatisticsData.longStats(new LongColumnStatsData(0, 1)))));
    }

    @Test
    void dropDeletesTheFilesOfManagedTablesOnly() throws IOException {
        sql("CREATE TABLE owned STORED AS PARQUET AS SELECT 1 AS n;"
                + "CREATE EXTERNAL TABLE lent (n int) PARTITIONED BY (ds string) LOCATION '@/lent'"
                + " TBLPROPERTIES ('external.table.purge' = 'true');"
                + "INSERT INTO lent PARTITION (ds = 'a') SELECT n FROM owned;"
                + "INSERT INTO lent PARTITION (ds = 'b') SELECT n FROM owned;"
                + "ALTER TABLE lent DROP PARTITION (ds = 'a')");
        assertThat(home.resolve("warehouse/owned")).isNotEmptyDirectory();
        assertThat(sql("SELECT * FROM lent")).containsExactly("1|b");

        sql("DROP TABLE owned; DROP TABLE lent");

        assertThat(home.resolve("warehouse/owned")).doesNotExist();
        assertThat(terminal.files("lent")).containsExactlyInAnyOrder("ds=a/part", "ds=b/part");
    }

    @Test
    void alteredNamesColumnsAndSkewReachTheMetastore() throws IOException {
        sql("CREATE TABLE before (k int); ALTER TABLE before SKEWED BY (k) ON (1, 5) STORED AS DIRECTORIES;"
                + "INSERT INTO before SELECT 5; ALTER TABLE before ADD COLUMNS (v string);"
                + "ALTER TABLE before RENAME TO renamed");

        StorageDescriptor layout = thrift.call(
                        "read", hive -> hive.getTableReq(new GetTableRequest("default", "renamed")))
                .getTable()
                .getSd();
        assertThat(layout.getSkewedInfo().getSkewedColValues()).containsExactly(List.of("1"), List.of("5"));
        assertThat(run("copy renamed --where 'k = 5'").rows()).containsExactly("5|\\N");
    }

    @Test
    void viewsAndForeignTablesAreRefusedByName() throws IOException {
        sql("CREATE EXTERNAL TABLE model (n int) LOCATION '@/model'");
        thrift.change("create", hive -> {
            var model =
                    hive.getTableReq(new GetTableRequest("default", "model")).getTable();
            var iceberg = model.deepCopy().setTableName("ice");
            iceberg.putToParameters("table_type", "ICEBERG");
            hive.createTable(iceberg);
            var view = model.deepCopy()
                    .setTableName("seen")
                    .setTableType("VIRTUAL_VIEW")
                    .setParameters(Map.of());
            view.getSd().unsetLocation();
            hive.createTable(view.setViewOriginalText("SELECT 1").setViewExpandedText("SELECT 1"));
        });

        assertThat(run("copy default.ice").error(1)).contains("Iceberg");
        assertThat(run("copy default.seen").error(1)).contains("is a view");
    }

    @Test
    void aScriptWithAMistakeLeavesTheMetastoreUntouched() throws IOException {
        run("sql", "-e", "CREATE DATABASE never; CREATE TABLE never.t AS SELECT 1 AS n; SELECT nosuch FROM never.t")
                .error(1);

        assertThat(thrift.<List<String>>call("list", hive -> hive.getAllDatabases()))
                .doesNotContain("never");
    }
}
