package io.unskew.script;

import io.unskew.catalog.Catalog;
import io.unskew.data.Type;
import io.unskew.data.ValueText;
import io.unskew.expr.Casts;
import io.unskew.expr.Expr;
import io.unskew.expr.Exprs;
import io.unskew.expr.Functions;
import io.unskew.sql.HiveParser.PartitionContext;
import io.unskew.sql.HiveParser.PartitionValueContext;
import io.unskew.sql.HiveParser.TableNameContext;
import io.unskew.sql.QueryBinder;
import io.unskew.sql.SqlException;
import io.unskew.sql.Syntax;
import io.unskew.sql.TableName;
import io.unskew.table.PartitionNames;
import io.unskew.table.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The state that the statements of one pass over a script share. */
record Pass(Mode mode, Catalog catalog, Driver driver, Settings settings, Views views) {
    Pass(Mode mode, Catalog catalog, Driver driver, Settings settings) {
        this(mode, catalog, driver, settings, new Views(catalog));
    }

    boolean runs() {
        return mode == Mode.RUN;
    }

    /** Returns the pass for the statement after EXPLAIN. */
    Pass explaining() {
        Catalog copy = catalog.rehearsal();
        return new Pass(mode == Mode.REHEARSE ? mode : Mode.EXPLAIN, copy, driver, settings, views.copy(copy));
    }

    QueryBinder binder() {
        return new QueryBinder(catalog, views);
    }

    static String name(TableNameContext node) {
        return TableName.of(node).toString();
    }

    /** Returns the columns to which a PARTITION clause gives a value. */
    Map<String, String> fixed(@Nullable PartitionContext node) {
        Map<String, String> values = new LinkedHashMap<>();
        for (PartitionValueContext part : node == null ? List.<PartitionValueContext>of() : node.partitionValue()) {
            if (part.comparison() != null) {
                if (!part.comparison().getText().equals("=")) {
                    throw SqlException.at(part, "a partition is named with =.");
                }
                Expr.Literal value = binder().constant(part.value());
                String text = value.value() == null
                        ? PartitionNames.DEFAULT_PARTITION
                        : ValueText.print(value.type(), value.value());
                if (values.put(Syntax.name(part.name()).toLowerCase(Locale.ROOT), text) != null) {
                    throw SqlException.at(part, "this partition column is named twice.");
                }
            }
        }
        return values;
    }

    /** Returns the test that a PARTITION clause puts on the rows of a table, with any comparison. */
    Expr picked(Table table, @Nullable PartitionContext node) {
        List<Expr> tests = new ArrayList<>();
        for (PartitionValueContext part : node == null ? List.<PartitionValueContext>of() : node.partitionValue()) {
            String name = Syntax.name(part.name());
            int position = table.partitionColumns().indexOf(name);
            if (position < 0) {
                throw SqlException.at(part, "%s is not a partition column of %s.".formatted(name, table.name()));
            }
            if (part.comparison() == null) {
                throw SqlException.at(part, "give %s a value.".formatted(name));
            }
            Expr column = Expr.column(table.schema(), table.columns().size() + position);
            Expr.Literal value = binder().constant(part.value());
            String operator = part.comparison().getText();
            if (!PartitionNames.DEFAULT_PARTITION.equals(value.value())) {
                // A partition is named by its text, so ds=1 is not ds=01 in a string column.
                boolean named = operator.equals("=") && column.type().isText();
                tests.add(Functions.call(operator, column, named ? Casts.cast(value, Type.STRING) : value));
            } else if (List.of("=", "!=", "<>").contains(operator)) {
                tests.add(Functions.call(operator.equals("=") ? "isnull" : "isnotnull", column));
            } else {
                throw SqlException.at(part, "the default partition has no place in an order. Use = or !=.");
            }
        }
        return Expr.and(tests);
    }

    /** Returns the values of the partitions that pass a test from {@link #picked}. */
    List<List<@Nullable String>> partitions(Table table, Expr test) throws IOException {
        int first = table.columns().size();
        return catalog.partitions(table).stream()
                .filter(values -> Exprs.fold(test.substitute(column -> new Expr.Literal(
                                PartitionNames.typed(table, column.index() - first, values.get(column.index() - first)),
                                column.type())))
                        .equals(Expr.Literal.TRUE))
                .toList();
    }
}
