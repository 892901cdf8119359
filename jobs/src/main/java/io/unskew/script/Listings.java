package io.unskew.script;

import io.unskew.catalog.Catalog;
import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.expr.Expr;
import io.unskew.expr.Exprs;
import io.unskew.expr.Functions;
import io.unskew.plan.Plan;
import io.unskew.sql.HiveParser.DescribeContext;
import io.unskew.sql.HiveParser.PartitionContext;
import io.unskew.sql.HiveParser.ShowCreateTableContext;
import io.unskew.sql.HiveParser.ShowDatabasesContext;
import io.unskew.sql.HiveParser.ShowPartitionsContext;
import io.unskew.sql.HiveParser.ShowTablesContext;
import io.unskew.sql.HiveParser.StatementContext;
import io.unskew.sql.HiveParser.StringContext;
import io.unskew.sql.Syntax;
import io.unskew.sql.TableName;
import io.unskew.table.PartitionNames;
import io.unskew.table.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** SHOW and DESCRIBE, under the column names that Hive gives them. */
record Listings(Pass pass) {
    void run(StatementContext statement) throws IOException {
        Catalog catalog = pass.catalog();
        switch (statement) {
            case ShowTablesContext node ->
                print(
                        "tab_name",
                        matching(
                                catalog.tables(node.name() == null ? catalog.database() : Syntax.name(node.name())),
                                node.string()));
            case ShowDatabasesContext node -> print("database_name", matching(catalog.databases(), node.string()));
            case ShowPartitionsContext node -> partitions(catalog.table(Pass.name(node.tableName())), node.partition());
            case ShowCreateTableContext node ->
                print(
                        "createtab_stmt",
                        catalog.showCreate(Pass.name(node.tableName())).lines().toList());
            case DescribeContext node -> describe(node);
            default -> throw new IllegalStateException(statement.getText());
        }
    }

    /** Takes the wildcards of Hive 4 ({@code %} and {@code _}) and of earlier versions ({@code *} and {@code |}). */
    private static List<String> matching(List<String> names, @Nullable StringContext node) {
        if (node == null) {
            return names;
        }
        List<String> patterns = List.of(
                Syntax.string(node).toLowerCase(Locale.ROOT).replace('*', '%').split("\\|", -1));
        return names.stream()
                .filter(name -> patterns.stream()
                        .anyMatch(pattern -> Exprs.fold(Functions.call(
                                        "like",
                                        new Expr.Literal(name, Type.STRING),
                                        new Expr.Literal(pattern, Type.STRING)))
                                .equals(Expr.Literal.TRUE)))
                .toList();
    }

    private void partitions(Table table, @Nullable PartitionContext clause) throws IOException {
        if (table.partitionColumns().size() == 0) {
            throw new UnskewException("%s is not partitioned.".formatted(table.name()));
        }
        Expr test = pass.picked(table, clause);
        if (pass.runs()) {
            List<String> columns = table.partitionColumns().names();
            print(
                    "partition",
                    pass.partitions(table, test).stream()
                            .map(values -> PartitionNames.folder(columns, values))
                            .toList());
        }
    }

    private void describe(DescribeContext node) {
        Plan view = pass.views().find(TableName.of(node.tableName()));
        Table table = view != null ? null : pass.catalog().table(Pass.name(node.tableName()));
        Schema schema =
                table != null ? table.schema() : Objects.requireNonNull(view).schema();
        List<List<String>> rows = new ArrayList<>();
        for (int index = 0; index < schema.size(); index++) {
            Field field = schema.field(index);
            if (node.name() == null || Syntax.name(node.name()).equalsIgnoreCase(field.name())) {
                boolean partition = table != null && index >= table.columns().size();
                rows.add(List.of(field.name(), field.type().sql(), partition ? "partition column" : ""));
            }
        }
        if (rows.isEmpty()) {
            throw new UnskewException("%s has no such column. It has %s."
                    .formatted(Pass.name(node.tableName()), String.join(", ", schema.names())));
        }
        if (table != null && (node.EXTENDED() != null || node.FORMATTED() != null)) {
            rows.add(List.of("Location:", table.location().toString(), ""));
            rows.add(List.of("Format:", table.storage().format().name().toLowerCase(Locale.ROOT), ""));
            Table.Skew skew = table.skew();
            if (skew != null) {
                rows.add(List.of("Skewed Columns:", skew.columns().toString(), ""));
                rows.add(List.of("Skewed Values:", skew.values().toString(), ""));
                rows.add(List.of("Stored As SubDirectories:", skew.directories() ? "Yes" : "No", ""));
            }
        }
        print(List.of("col_name", "data_type", "comment"), rows);
    }

    private void print(String header, List<String> values) {
        print(List.of(header), values.stream().map(List::of).toList());
    }

    private void print(List<String> headers, List<List<String>> rows) {
        if (pass.runs()) {
            Schema schema = new Schema(headers.stream()
                    .map(header -> new Field(header, Type.STRING))
                    .toList());
            pass.driver().print(schema, rows);
        }
    }
}
