package io.unskew.cli;

import io.unskew.catalog.Definitions;
import io.unskew.catalog.Locations;
import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.report.Units;
import io.unskew.table.DataFile;
import io.unskew.table.Table;
import io.unskew.table.TableFiles;
import io.unskew.table.TableScan;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

final class DescribeCommand implements Command {
    private static final Flag AS_DDL = Flag.toggle("as-ddl", "prints a CREATE TABLE statement for Hive or for --ddl");
    private static final Schema COLUMNS = Schema.of(
            new Field("column", Type.STRING), new Field("type", Type.STRING), new Field("partition", Type.BOOLEAN));

    @Override
    public String name() {
        return "describe";
    }

    @Override
    public String summary() {
        return "Prints a table's columns, and sums up its format and files";
    }

    @Override
    public String usage() {
        return "TABLE [OPTION...]";
    }

    @Override
    public List<String> examples() {
        return List.of("unskew describe orders.csv", "unskew describe warehouse/log --as-ddl");
    }

    @Override
    public List<Flag> flags() {
        return Flags.all(List.of(AS_DDL), Flags.TABLES);
    }

    @Override
    public void run(Session session) throws IOException {
        Table table = session.source().table();
        List<DataFile> files = TableFiles.list(session.conf(), TableScan.all(table), session.progress()::note);
        if (session.arguments().has(AS_DDL)) {
            session.println(Definitions.ddl(table).strip());
            return;
        }
        Schema schema = table.schema();
        session.print(
                COLUMNS,
                IntStream.range(0, schema.size())
                        .mapToObj(index -> List.<Object>of(
                                schema.field(index).name(),
                                schema.type(index).sql(),
                                index >= table.columns().size()))
                        .toList());
        session.say(Locations.display(table.location()) + ": " + DefaultStorage.describe(table.storage())
                + (table.inferred() ? "; types inferred from the files" : ""));
        String partitions = table.partitionColumns().size() == 0
                ? ""
                : " in "
                        + Units.count(
                                files.stream()
                                        .map(DataFile::partition)
                                        .distinct()
                                        .count(),
                                "partition");
        session.say(Units.count(files.size(), "file") + partitions + ", "
                + Units.bytes(files.stream().mapToLong(DataFile::length).sum()));
        if (table.skew() != null) {
            session.say("skewed by " + String.join(", ", table.skew().columns()) + " on "
                    + Units.count(table.skew().values().size(), "value"));
        }
        if (table.buckets() > 0) {
            session.say("clustered into " + Units.count(table.buckets(), "bucket"));
        }
    }
}
