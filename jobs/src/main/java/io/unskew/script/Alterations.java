package io.unskew.script;

import io.unskew.catalog.Catalog;
import io.unskew.data.UnskewException;
import io.unskew.expr.Expr;
import io.unskew.expr.Functions;
import io.unskew.merge.MergeOptions;
import io.unskew.merge.MergeReport;
import io.unskew.merge.SmallFileMerge;
import io.unskew.sql.HiveParser.AddColumnsContext;
import io.unskew.sql.HiveParser.AddPartitionsContext;
import io.unskew.sql.HiveParser.AlterationContext;
import io.unskew.sql.HiveParser.ConcatenateContext;
import io.unskew.sql.HiveParser.DropPartitionsContext;
import io.unskew.sql.HiveParser.NewPartitionContext;
import io.unskew.sql.HiveParser.NotDirectoriesContext;
import io.unskew.sql.HiveParser.NotSkewedContext;
import io.unskew.sql.HiveParser.PartitionContext;
import io.unskew.sql.HiveParser.RenameContext;
import io.unskew.sql.HiveParser.SetSkewContext;
import io.unskew.sql.Syntax;
import io.unskew.table.PartitionNames;
import io.unskew.table.Table;
import io.unskew.table.TableScan;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** ALTER TABLE. */
record Alterations(Pass pass, String name) {
    void run(AlterationContext alteration) throws IOException {
        Catalog catalog = pass.catalog();
        switch (alteration) {
            case SetSkewContext node -> catalog.contents().setSkew(name, Syntax.skew(node.skew()));
            case NotSkewedContext _ -> catalog.contents().setSkew(name, null);
            case NotDirectoriesContext _ -> {
                Table.Skew skew = catalog.table(name).skew();
                if (skew == null) {
                    throw new UnskewException("%s is not skewed.".formatted(name));
                }
                catalog.contents().setSkew(name, new Table.Skew(skew.columns(), skew.values(), false));
            }
            case AddPartitionsContext node -> {
                for (NewPartitionContext added : node.newPartition()) {
                    String location = added.string() == null ? null : Syntax.string(added.string());
                    catalog.contents()
                            .addPartition(name, pass.fixed(added.partition()), location, node.ifNotExists() != null);
                }
            }
            case DropPartitionsContext node -> dropPartitions(node.partition());
            case AddColumnsContext node -> catalog.contents().addColumns(name, Syntax.schema(node.columns()));
            case RenameContext node -> catalog.entries().rename(name, Pass.name(node.tableName()));
            case ConcatenateContext node -> concatenate(node.partition());
            default -> throw new IllegalStateException(alteration.getText());
        }
    }

    /** As with a table, Hive takes it quietly when there is nothing to drop. */
    private void dropPartitions(List<PartitionContext> clauses) throws IOException {
        Table table = pass.catalog().table(name);
        List<Expr> tests =
                clauses.stream().map(clause -> pass.picked(table, clause)).toList();
        if (!pass.runs()) {
            return;
        }
        for (List<@Nullable String> values :
                pass.partitions(table, tests.size() == 1 ? tests.getFirst() : Functions.call("or", tests))) {
            pass.catalog().contents().dropPartitions(name, clause(table, values), true);
        }
    }

    /** Registers the partition folders that the Metastore does not list. */
    void repair() throws IOException {
        Table table = pass.catalog().table(name);
        if (pass.runs() && table.registered() != null) {
            Set<List<@Nullable String>> known = new HashSet<>(pass.catalog().partitions(table));
            for (List<@Nullable String> values : pass.catalog().partitions(table.withRegistered(null))) {
                if (!known.contains(values)) {
                    pass.catalog().contents().addPartition(name, clause(table, values), null, true);
                }
            }
        }
    }

    private static Map<String, String> clause(Table table, List<@Nullable String> values) {
        Map<String, String> clause = new LinkedHashMap<>();
        for (int index = 0; index < values.size(); index++) {
            clause.put(
                    table.partitionColumns().field(index).name(),
                    Objects.requireNonNullElse(values.get(index), PartitionNames.DEFAULT_PARTITION));
        }
        return clause;
    }

    private void concatenate(@Nullable PartitionContext clause) throws IOException {
        Table table = pass.catalog().table(name);
        if (table.buckets() > 0) {
            throw new UnskewException("%s is bucketed (CLUSTERED BY), so its files cannot be merged.".formatted(name));
        }
        TableScan scan = new TableScan(table, TableScan.all(table).columns(), pass.picked(table, clause));
        if (pass.runs()) {
            MergeOptions options = MergeOptions.of(pass.settings().options().targetSize());
            MergeReport report = SmallFileMerge.inPlace(pass.driver().cluster(), scan, options);
            pass.driver()
                    .say("Files in %s: %,d before, %,d after"
                            .formatted(
                                    name,
                                    report.before().files(),
                                    report.after().files()));
        }
    }
}
