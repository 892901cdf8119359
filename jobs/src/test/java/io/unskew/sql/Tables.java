package io.unskew.sql;

import io.unskew.data.Schema;
import io.unskew.data.UnskewException;
import io.unskew.plan.Plan;
import io.unskew.table.FormatKind;
import io.unskew.table.Storage;
import io.unskew.table.Table;
import java.util.List;
import org.apache.hadoop.fs.Path;

/** A catalog of two made-up tables, for tests that bind and run nothing. */
final class Tables implements Environment {
    static final Tables ALL = new Tables();

    static Plan bind(String query) {
        return outputs(query).getFirst().rows();
    }

    static List<QueryBinder.Output> outputs(String statement) {
        HiveParser.StatementContext tree = Syntax.statement(Fragment.of(statement, ""));
        return new QueryBinder(ALL, QueryBinder.Views.NONE).outputs(((HiveParser.QueryStatementContext) tree).query());
    }

    @Override
    public Table table(String name) {
        Schema columns = Syntax.schema(
                switch (name) {
                    case "a" -> "k int, val string, amount decimal(9,2)";
                    case "b" -> "k bigint, val string, tags array<string>";
                    default -> throw new UnskewException("unknown table " + name);
                });
        Schema partitions = name.equals("a") ? Syntax.schema("ds string") : Schema.EMPTY;
        return new Table(
                name,
                new Path("file:/" + name),
                columns,
                partitions,
                Storage.of(FormatKind.TEXT),
                false,
                null,
                0,
                null);
    }

    @Override
    public Object latest(Table table, int partitionColumn) {
        return "2020-01-31";
    }
}
