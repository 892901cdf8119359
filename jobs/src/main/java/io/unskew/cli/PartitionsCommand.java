package io.unskew.cli;

import io.unskew.catalog.Partitions;
import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.data.ValueText;
import io.unskew.table.Table;
import java.io.IOException;
import java.util.List;

final class PartitionsCommand implements Command {
    private static final Flag LATEST =
            Flag.toggle("latest", "prints only the greatest value that has data, and fails if there is none");
    private static final Flag COLUMN = Flag.value("column", "NAME", "the column for --latest; default the first");

    @Override
    public String name() {
        return "partitions";
    }

    @Override
    public String summary() {
        return "Lists a table's partitions in order, as Hive's SHOW PARTITIONS does";
    }

    @Override
    public String usage() {
        return "TABLE [OPTION...]";
    }

    @Override
    public List<String> examples() {
        return List.of("unskew partitions log", "day=$(unskew partitions log --latest)");
    }

    @Override
    public List<Flag> flags() {
        return Flags.all(List.of(LATEST, COLUMN), Flags.TABLES);
    }

    @Override
    public void run(Session session) throws IOException {
        session.arguments().requireFor(COLUMN, LATEST);
        Table table = session.source().table();
        Schema columns = table.partitionColumns();
        if (columns.size() == 0) {
            throw new UnskewException(table.name() + " has no partitions: those are key=value folders");
        }
        if (!session.arguments().has(LATEST)) {
            session.print(
                    Schema.of(new Field("partition", Type.STRING)),
                    session.catalog().partitions(table).stream()
                            .map(values -> List.<Object>of(Partitions.name(columns, values)))
                            .toList());
            return;
        }
        String name = session.arguments().value(COLUMN).orElse(columns.field(0).name());
        int column = columns.indexOf(name);
        if (column < 0) {
            throw COLUMN.refuse(name, "the partition columns are " + String.join(", ", columns.names()));
        }
        Object latest = session.catalog().latest(table, column);
        if (latest == null) {
            throw new UnskewException(table.name() + " has no partition with data");
        }
        session.println(ValueText.print(columns.type(column), latest));
    }
}
