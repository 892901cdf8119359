package io.unskew.table;

import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.data.ValueText;
import io.unskew.expr.Expr;
import io.unskew.expr.Functions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** The folders of a table that is {@code SKEWED BY ... STORED AS DIRECTORIES}: one for each listed value, one for the rest. */
final class ListBuckets {
    private static final int REST = -1;

    private final Table.Skew skew;
    private final List<Expr.ColumnRef> columns = new ArrayList<>();
    private final List<List<Expr.Literal>> values = new ArrayList<>();

    private ListBuckets(Table table, Table.Skew skew) {
        this.skew = skew;
        for (String name : skew.columns()) {
            int index = table.columns().indexOf(name);
            if (index < 0) {
                throw new UnskewException("%s is skewed by %s, which is not one of its data columns: %s"
                        .formatted(
                                table.name(),
                                name,
                                String.join(", ", table.columns().names())));
            }
            columns.add(Expr.column(table.columns(), index));
        }
        for (List<String> listed : skew.values()) {
            values.add(IntStream.range(0, columns.size())
                    .mapToObj(at -> literal(columns.get(at).type(), listed.get(at)))
                    .toList());
        }
    }

    static Optional<ListBuckets> of(Table table) {
        Table.Skew skew = table.skew();
        return skew != null && skew.directories() && !skew.values().isEmpty()
                ? Optional.of(new ListBuckets(table, skew))
                : Optional.empty();
    }

    /** Returns the folder for a value of {@link #index}. */
    static String folder(Table.Skew skew, int index) {
        return index == REST
                ? String.join("/", Collections.nCopies(skew.columns().size(), PartitionNames.DEFAULT_BUCKET))
                : PartitionNames.folder(skew.columns(), skew.values().get(index));
    }

    /** Returns an expression for the place of a row's value in the list, which is negative for any other row. */
    Expr index() {
        List<Expr> branches = new ArrayList<>();
        for (int index = 0; index < values.size(); index++) {
            List<Expr> equalities = new ArrayList<>();
            for (int at = 0; at < columns.size(); at++) {
                equalities.add(
                        Functions.call("=", columns.get(at), values.get(index).get(at)));
            }
            branches.add(Expr.and(equalities));
            branches.add(new Expr.Literal((long) index, Type.INT));
        }
        branches.add(new Expr.Literal((long) REST, Type.INT));
        return Functions.call("case", branches);
    }

    /** Returns the skewed column that a folder's key names. */
    Optional<Expr.ColumnRef> column(String key) {
        return IntStream.range(0, columns.size())
                .filter(at -> skew.columns().get(at).equalsIgnoreCase(key))
                .mapToObj(columns::get)
                .findFirst();
    }

    /** Returns the folders that hold every row that passes the filter; none if the folder for the rest may hold one. */
    List<String> foldersCovering(Expr filter) {
        List<Set<Expr>> allowed = new ArrayList<>();
        double combinations = 1;
        for (Expr.ColumnRef column : columns) {
            allowed.add(filter.conjuncts().stream()
                    .map(term -> allowedValues(term, column))
                    .filter(set -> !set.isEmpty())
                    .findFirst()
                    .orElse(Set.of()));
            combinations *= allowed.getLast().size();
        }
        Map<List<Expr.Literal>, String> folders = new HashMap<>();
        for (int index = 0; index < values.size(); index++) {
            List<Expr.Literal> listed = values.get(index);
            if (IntStream.range(0, listed.size()).allMatch(at -> allowed.get(at).contains(listed.get(at)))) {
                folders.putIfAbsent(listed, folder(skew, index));
            }
        }
        return folders.size() == combinations ? List.copyOf(folders.values()) : List.of();
    }

    private static Set<Expr> allowedValues(Expr term, Expr.ColumnRef column) {
        if (term instanceof Expr.Call call
                && (call.function().equals("=") || call.function().equals("in"))) {
            List<Expr> arguments = call.arguments();
            if (arguments.getFirst().equals(column)) {
                return Set.copyOf(arguments.subList(1, arguments.size()));
            }
            if (arguments.size() == 2 && arguments.getLast().equals(column)) {
                return Set.of(arguments.getFirst());
            }
        }
        return Set.of();
    }

    private static Expr.Literal literal(Type type, String text) {
        return new Expr.Literal(ValueText.parse(type, text), type);
    }
}
