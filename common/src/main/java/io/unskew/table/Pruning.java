package io.unskew.table;

import io.unskew.data.Batch;
import io.unskew.data.UnskewException;
import io.unskew.data.ValueText;
import io.unskew.expr.Evaluator;
import io.unskew.expr.Expr;
import io.unskew.expr.Exprs;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides from its name alone whether a folder can hold rows that pass a scan's filter. */
final class Pruning {
    private final Table table;
    private final List<Expr> terms;
    private final Optional<ListBuckets> buckets;

    Pruning(TableScan scan) {
        table = scan.table();
        terms = scan.filter().conjuncts().stream().filter(Exprs::deterministic).toList();
        buckets = terms.isEmpty() ? Optional.empty() : ListBuckets.of(table);
    }

    /** The values are those of {@link Table#partitionColumns}. */
    boolean keepsPartition(List<@Nullable String> values) {
        if (terms.isEmpty()) {
            return true;
        }
        Map<Integer, Expr> known = new HashMap<>();
        for (int key = 0; key < values.size(); key++) {
            knowPartition(known, key, values.get(key));
        }
        return mayMatch(known);
    }

    /** The folders lead down from the table's root. */
    boolean keepsFolder(List<String> folders) {
        if (terms.isEmpty()) {
            return true;
        }
        Map<Integer, Expr> known = new HashMap<>();
        for (String folder : folders) {
            String key = PartitionNames.key(folder);
            if (key == null) {
                continue;
            }
            String value = PartitionNames.value(folder);
            int partitionColumn = table.partitionColumns().indexOf(key);
            if (partitionColumn >= 0) {
                knowPartition(known, partitionColumn, value);
            } else if (value != null) {
                buckets.flatMap(listed -> listed.column(key)).ifPresent(column -> {
                    Object typed = ValueText.parse(column.type(), value);
                    if (typed != null) {
                        known.put(column.index(), new Expr.Literal(typed, column.type()));
                    }
                });
            }
        }
        return mayMatch(known);
    }

    /** Returns the list buckets that, where all exist, make the default bucket beside them needless; often none. */
    List<String> coveringBuckets() {
        return buckets.map(listed -> listed.foldersCovering(Expr.and(terms))).orElse(List.of());
    }

    private void knowPartition(Map<Integer, Expr> known, int key, @Nullable String value) {
        known.putIfAbsent(
                table.columns().size() + key,
                new Expr.Literal(
                        PartitionNames.typed(table, key, value),
                        table.partitionColumns().type(key)));
    }

    private boolean mayMatch(Map<Integer, Expr> known) {
        return terms.stream().allMatch(term -> mayHold(term, known));
    }

    private static boolean mayHold(Expr term, Map<Integer, Expr> known) {
        if (term.inputs().stream().allMatch(known::containsKey)) {
            Expr constant = term.substitute(column -> Objects.requireNonNull(known.get(column.index())));
            try {
                return Evaluator.of(constant, 0).select(new Batch(List.of(), 1), new int[1]) == 1;
            } catch (UnskewException _) {
                // Another term may guard this one. If none does, the job meets the same error.
                return true;
            }
        }
        return switch (term) {
            case Expr.Call call
            when call.function().equals("or") ->
                call.arguments().stream().anyMatch(argument -> mayHold(argument, known));
            case Expr.Call call
            when call.function().equals("and") ->
                call.arguments().stream().allMatch(argument -> mayHold(argument, known));
            default -> true;
        };
    }
}
