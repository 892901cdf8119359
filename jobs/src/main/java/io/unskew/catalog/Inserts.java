package io.unskew.catalog;

import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.data.UnskewException;
import io.unskew.expr.Casts;
import io.unskew.expr.Expr;
import io.unskew.plan.Plan;
import io.unskew.table.Destination;
import io.unskew.table.Table;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows on their way into a table. */
public final class Inserts {
    private Inserts() {}

    /** Matches columns by position, as INSERT does. A value that its column cannot hold fails the job. */
    public static Plan.Write into(Plan rows, Destination.Folder destination) {
        Schema wanted = columns(destination);
        Schema given = rows.schema();
        if (given.size() != wanted.size()) {
            throw new UnskewException("%s takes %d columns (%s), but the rows have %d (%s)"
                    .formatted(
                            destination.table().name(),
                            wanted.size(),
                            String.join(", ", wanted.names()),
                            given.size(),
                            String.join(", ", given.names())));
        }
        if (given.equals(wanted)) {
            return new Plan.Write(rows, destination);
        }
        List<Expr> stored = IntStream.range(0, wanted.size())
                .mapToObj(index -> Casts.store(
                        Expr.column(given, index),
                        wanted.type(index),
                        wanted.field(index).name()))
                .toList();
        return new Plan.Write(new Plan.Project(rows, stored, wanted.names()), destination);
    }

    /** The columns that rows must have: the table's own, then the partition columns that have no fixed value. */
    public static Schema columns(Destination.Folder destination) {
        Table table = destination.table();
        List<Field> partitions = table.partitionColumns().fields();
        return table.columns()
                .concat(new Schema(partitions.subList(destination.fixed().size(), partitions.size())));
    }

    /** @param known whether a definition vouches that the folder holds nothing but this table */
    public static Destination.Folder destination(
            Table table, Destination.Mode mode, List<String> fixed, @Nullable String definition, boolean known) {
        if (table.buckets() > 0) {
            throw new UnskewException(
                    table.name()
                            + " is bucketed (CLUSTERED BY), and Hive would misread files that Unskew added. Write another table.");
        }
        return new Destination.Folder(table.withRegistered(null), mode, fixed, definition, known);
    }
}
