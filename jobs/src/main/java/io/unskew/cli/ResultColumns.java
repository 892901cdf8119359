package io.unskew.cli;

import io.unskew.catalog.Inserts;
import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.data.UsageException;
import io.unskew.data.ValueText;
import io.unskew.expr.Expr;
import io.unskew.expr.Functions;
import io.unskew.expr.Names;
import io.unskew.plan.Plan;
import io.unskew.table.Destination;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Lines up the columns of a result with those of the table that it goes to. */
final class ResultColumns {
    private ResultColumns() {}

    static int require(Schema columns, String name, Flag flag) {
        int index = columns.indexOf(name);
        if (index < 0) {
            throw new UnskewException(flag + ": the result has no column " + name + ". "
                    + Names.nearest(name, columns.names())
                            .map(nearest -> "Did you mean " + nearest + "?")
                            .orElse("It has " + String.join(", ", columns.names()) + "."));
        }
        return index;
    }

    /** A column that {@code --partition} names becomes the folder's name, so a row with another value is an error. */
    static Plan withoutFixed(Plan rows, Map<String, String> fixed) {
        Schema schema = rows.schema();
        List<Integer> kept =
                new ArrayList<>(IntStream.range(0, schema.size()).boxed().toList());
        kept.removeIf(
                index -> fixed.keySet().stream().anyMatch(schema.field(index).name()::equalsIgnoreCase));
        if (kept.size() == schema.size()) {
            return rows;
        }
        if (kept.isEmpty()) {
            throw new UsageException("every column is a partition column, and the files need at least one");
        }
        List<Expr> exprs = new ArrayList<>(columns(schema, kept));
        fixed.forEach((name, value) -> {
            int index = schema.indexOf(name);
            if (index >= 0) {
                Type type = schema.type(index);
                Expr same = Functions.call(
                        "<=>", Expr.column(schema, index), new Expr.Literal(ValueText.parse(type, value), type));
                String problem =
                        "--partition %s=%s, but some rows have another %s. Use --partition-by %s, or leave it out of --select."
                                .formatted(name, value, name, name);
                exprs.set(
                        0,
                        Functions.call(
                                "fail_if",
                                Functions.call("not", same),
                                new Expr.Literal(problem, Type.STRING),
                                exprs.getFirst()));
            }
        });
        return new Plan.Project(rows, exprs, schema.select(kept).names());
    }

    /**
     * Goes by name where the result has the table's names, and otherwise by position, as INSERT does.
     *
     * @param strict whether two columns that both have a real name must have the same one
     */
    static Plan inOrderOf(Destination.Folder folder, Plan rows, boolean strict) {
        Schema wanted = Inserts.columns(folder);
        Schema given = rows.schema();
        List<Integer> byName = wanted.names().stream().map(given::indexOf).toList();
        if (given.size() == wanted.size() && !byName.contains(-1)) {
            return new Plan.Project(rows, columns(given, byName), wanted.names());
        }
        boolean fits = given.size() == wanted.size()
                && IntStream.range(0, given.size()).allMatch(index -> {
                    String name = given.field(index).name();
                    int place = wanted.indexOf(name);
                    return place >= 0
                            ? place == index
                            : !strict
                                    || isUnnamed(name)
                                    || isUnnamed(wanted.field(index).name());
                });
        if (!fits) {
            boolean lacksPartition = byName.subList(folder.table().columns().size(), byName.size())
                    .contains(-1);
            throw new UnskewException("%s has the columns (%s), and the result has (%s). %s"
                    .formatted(
                            folder.table().name(),
                            String.join(", ", wanted.names()),
                            String.join(", ", given.names()),
                            lacksPartition
                                    ? "Name the partition with --partition, or match them with --select."
                                    : "Match them with --select and AS."));
        }
        return rows;
    }

    private static boolean isUnnamed(String name) {
        return name.matches("_c(ol)?\\d+");
    }

    private static List<Expr> columns(Schema schema, List<Integer> indexes) {
        return indexes.stream().<Expr>map(index -> Expr.column(schema, index)).toList();
    }
}
