package io.unskew.script;

import io.unskew.data.UnskewException;
import io.unskew.expr.Expr;
import io.unskew.plan.Plan;
import io.unskew.table.Destination;
import io.unskew.table.PartitionNames;
import io.unskew.table.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Keeps the inserts of one statement from replacing each other's rows. */
final class Overlaps {
    private Overlaps() {}

    /** Overwrites of dynamic partitions that could meet become one write. Any other overlap with an overwrite is refused. */
    static List<Plan.Write> resolve(List<Plan.Write> writes) {
        List<Plan.Write> apart = new ArrayList<>();
        // The widest come first, so that each later one can only lie inside one of them.
        for (Plan.Write write : writes.stream()
                .sorted(Comparator.comparingInt(one -> folder(one).fixed().size()))
                .toList()) {
            int wider = IntStream.range(0, apart.size())
                    .filter(index -> collide(folder(apart.get(index)), folder(write)))
                    .findFirst()
                    .orElse(-1);
            if (wider < 0) {
                apart.add(write);
            } else {
                apart.set(wider, joined(apart.get(wider), write));
            }
        }
        return apart;
    }

    private static boolean collide(Destination.Folder wide, Destination.Folder narrow) {
        return wide.table().location().equals(narrow.table().location())
                && narrow.fixed().subList(0, wide.fixed().size()).equals(wide.fixed())
                && (wide.mode() != Destination.Mode.APPEND || narrow.mode() != Destination.Mode.APPEND);
    }

    private static Plan.Write joined(Plan.Write wide, Plan.Write narrow) {
        Destination.Folder target = folder(narrow);
        Table table = target.table();
        if (folder(wide).mode() != target.mode()
                || target.fixed().size() == table.partitionColumns().size()) {
            throw new UnskewException(
                    "two inserts of this statement could overwrite each other in %s. Join them with UNION ALL."
                            .formatted(table.name()));
        }
        List<Expr> values = new ArrayList<>(Expr.columns(narrow.schema()));
        for (int column = target.fixed().size() - 1;
                column >= folder(wide).fixed().size();
                column--) {
            Object value = PartitionNames.typed(table, column, target.fixed().get(column));
            values.add(
                    table.columns().size(),
                    new Expr.Literal(value, table.partitionColumns().type(column)));
        }
        Plan rows = new Plan.Project(narrow.input(), values, wide.schema().names());
        return new Plan.Write(new Plan.Union(List.of(wide.input(), rows)), wide.destination());
    }

    private static Destination.Folder folder(Plan.Write write) {
        return (Destination.Folder) write.destination();
    }
}
