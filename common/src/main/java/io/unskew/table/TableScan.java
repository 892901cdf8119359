package io.unskew.table;

import io.unskew.data.Schema;
import io.unskew.expr.Expr;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What a job reads of a table.
 *
 * @param columns positions in {@link Table#schema()}, in the order wanted; may be empty
 * @param filter over {@link Table#schema()}. A hint to skip partitions, row groups and stripes: rows that fail it may
 *     still be read
 */
public record TableScan(Table table, List<Integer> columns, Expr filter) implements Serializable {
    public TableScan {
        columns = List.copyOf(columns);
    }

    public static TableScan all(Table table) {
        return new TableScan(
                table, IntStream.range(0, table.schema().size()).boxed().toList(), Expr.Literal.TRUE);
    }

    public Schema schema() {
        return table.schema().select(columns);
    }
}
