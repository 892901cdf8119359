package io.unskew.script;

import io.unskew.catalog.Definitions;
import io.unskew.catalog.Inserts;
import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.data.UnskewException;
import io.unskew.expr.Expr;
import io.unskew.expr.Names;
import io.unskew.plan.Plan;
import io.unskew.sql.CreateTable;
import io.unskew.sql.HiveParser.CreateTableContext;
import io.unskew.sql.HiveParser.InsertContext;
import io.unskew.sql.HiveParser.NameContext;
import io.unskew.sql.HiveParser.NamesContext;
import io.unskew.sql.HiveParser.PartitionedByContext;
import io.unskew.sql.HiveParser.QueryContext;
import io.unskew.sql.HiveParser.TableClauseContext;
import io.unskew.sql.QueryBinder;
import io.unskew.sql.SqlException;
import io.unskew.sql.StorageClause;
import io.unskew.sql.Syntax;
import io.unskew.sql.TableName;
import io.unskew.table.Destination;
import io.unskew.table.Storage;
import io.unskew.table.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** SELECT, INSERT and CREATE TABLE AS SELECT. All the inserts of a statement are one run, so they share their scan. */
record Queries(Pass pass) {
    /** Returns whether the statement writes files. */
    boolean run(QueryContext node) throws IOException {
        List<QueryBinder.Output> outputs = pass.binder().outputs(node);
        if (outputs.getFirst().target() == null) {
            if (pass.mode() != Mode.REHEARSE) {
                execute(List.of(pass.driver().result(outputs.getFirst().rows())));
            }
            return false;
        }
        List<Plan.Write> writes = new ArrayList<>();
        for (QueryBinder.Output output : outputs) {
            InsertContext target = Objects.requireNonNull(output.target());
            try {
                Optional<Plan.Write> write = target.DIRECTORY() != null
                        ? Optional.of(directory(output.rows(), target))
                        : table(output.rows(), target);
                write.ifPresent(writes::add);
            } catch (UnskewException failure) {
                throw SqlException.at(target, failure);
            }
        }
        writes = Overlaps.resolve(writes);
        if (!pass.runs() || writes.stream().noneMatch(write -> LocalFolder.isLocal(write.destination()))) {
            execute(writes);
        } else {
            LocalFolder.execute(pass, writes);
        }
        return true;
    }

    void createAs(CreateTable header, CreateTableContext node) throws IOException {
        if (node.columns() != null
                || node.like != null
                || header.partitionColumns().size() > 0) {
            throw SqlException.at(
                    node,
                    "CREATE TABLE AS SELECT takes its columns from the query. List none, and give PARTITIONED BY only names.");
        }
        QueryBinder binder = pass.binder();
        List<QueryBinder.Output> outputs = binder.outputs(node.query());
        if (outputs.getFirst().target() != null) {
            throw SqlException.at(node.query(), "expected a query after AS, not INSERT.");
        }
        if (header.ifNotExists() && pass.catalog().exists(header.name().toString())) {
            return;
        }
        Plan query = outputs.getFirst().rows();
        Schema schema = query.schema();
        List<Integer> partitions = new ArrayList<>();
        for (TableClauseContext clause : node.tableClause()) {
            if (clause instanceof PartitionedByContext by) {
                by.names().name().forEach(name -> partitions.add(position(schema, name, "the query")));
            }
        }
        List<Integer> data = IntStream.range(0, schema.size())
                .boxed()
                .filter(index -> !partitions.contains(index))
                .toList();
        List<Integer> order = Stream.concat(data.stream(), partitions.stream()).toList();
        Plan rows = new Plan.Project(
                query,
                order.stream().<Expr>map(index -> Expr.column(schema, index)).toList(),
                schema.select(order).names());
        CreateTable table = header.withColumns(declared(schema.select(data)), declared(schema.select(partitions)));
        Destination.Folder folder = pass.catalog().entries().beginCreate(table, table.columns());
        execute(List.of(Inserts.into(rows, folder)));
        pass.catalog().entries().finishCreate(table, folder);
    }

    /** Hive keeps column names in lower case. */
    private static Schema declared(Schema columns) {
        return Definitions.storable(new Schema(columns.fields().stream()
                .map(field -> new Field(field.name().toLowerCase(Locale.ROOT), field.type()))
                .toList()));
    }

    private void execute(List<Plan.Write> writes) throws IOException {
        if (writes.isEmpty() || pass.mode() == Mode.REHEARSE) {
            return;
        }
        if (pass.runs()) {
            pass.driver().execute(pass.settings().options(), writes);
            return;
        }
        Configuration conf = pass.driver().cluster().conf();
        for (Table table : tables(List.copyOf(writes), Collections.newSetFromMap(new IdentityHashMap<>()))) {
            if (table.location().getFileSystem(conf).globStatus(table.location()) == null) {
                pass.driver()
                        .say("A query that reads %s cannot be planned yet, since that table has no folder."
                                .formatted(table.name()));
                return;
            }
        }
        pass.driver().explain(pass.settings().options(), writes);
    }

    private static List<Table> tables(List<Plan> plans, Set<Plan> seen) {
        List<Table> tables = new ArrayList<>();
        for (Plan plan : plans) {
            if (seen.add(plan)) {
                tables.addAll(
                        plan instanceof Plan.Scan scan ? List.of(scan.scan().table()) : tables(plan.inputs(), seen));
            }
        }
        return tables;
    }

    private Plan.Write directory(Plan rows, InsertContext node) throws IOException {
        if (node.OVERWRITE() == null) {
            throw new UnskewException("a directory is written with INSERT OVERWRITE.");
        }
        Path path = Load.path(pass.driver().cluster().conf(), Syntax.string(node.string()), node.LOCAL() != null);
        Storage storage = Definitions.storage(StorageClause.of(node.storage()));
        return Inserts.into(rows, Definitions.folder(path, rows.schema(), storage, Destination.Mode.OVERWRITE));
    }

    /** Returns nothing if IF NOT EXISTS finds the partition. */
    private Optional<Plan.Write> table(Plan rows, InsertContext node) throws IOException {
        String name = Pass.name(node.tableName());
        if (pass.views().has(TableName.of(node.tableName()))) {
            throw new UnskewException("%s is a view, which cannot be written.".formatted(name));
        }
        Destination.Mode mode = node.OVERWRITE() != null ? Destination.Mode.OVERWRITE : Destination.Mode.APPEND;
        Destination.Folder folder = pass.catalog().destination(name, mode, pass.fixed(node.partition()));
        List<String> dynamic = folder.table().partitionColumns().names().stream()
                .skip(folder.fixed().size())
                .toList();
        if (node.partition() != null) {
            List<String> listed = node.partition().partitionValue().stream()
                    .filter(part -> part.comparison() == null)
                    .map(part -> Syntax.name(part.name()))
                    .toList();
            if (!String.join("/", listed).equalsIgnoreCase(String.join("/", dynamic))) {
                throw SqlException.at(
                        node.partition(),
                        "PARTITION must list the partition columns of %s, in order: (%s)."
                                .formatted(
                                        name,
                                        String.join(
                                                ", ",
                                                folder.table()
                                                        .partitionColumns()
                                                        .names())));
            }
        }
        Plan.Write write = Inserts.into(node.names() == null ? rows : spread(rows, node.names(), folder), folder);
        if (node.ifNotExists() == null) {
            return Optional.of(write);
        }
        if (node.partition() == null || !dynamic.isEmpty()) {
            throw SqlException.at(node.ifNotExists(), "IF NOT EXISTS needs a value for every partition column.");
        }
        Table table = pass.catalog().table(name);
        return pass.partitions(table, pass.picked(table, node.partition())).isEmpty()
                ? Optional.of(write)
                : Optional.empty();
    }

    /** Puts the columns of {@code INSERT INTO t (b, a)} in the table's order, with nulls for the rest. */
    private static Plan spread(Plan rows, NamesContext listed, Destination.Folder folder) {
        Schema given = QueryBinder.renamed(rows, listed).schema();
        Schema wanted = Inserts.columns(folder);
        List<Expr> values = new ArrayList<>();
        wanted.types().forEach(type -> values.add(new Expr.Literal(null, type)));
        for (int index = 0; index < given.size(); index++) {
            int position = position(wanted, listed.name(index), folder.table().name());
            if (values.set(position, Expr.column(given, index)) instanceof Expr.ColumnRef) {
                throw SqlException.at(listed.name(index), "this column is listed twice.");
            }
        }
        return new Plan.Project(rows, values, wanted.names());
    }

    private static int position(Schema columns, NameContext node, String owner) {
        String name = Syntax.name(node);
        int position = columns.indexOf(name);
        if (position < 0) {
            String advice = Names.nearest(name, columns.names())
                    .map(nearest -> " Did you mean " + nearest + "?")
                    .orElse("");
            throw SqlException.at(node, "%s has no column %s.%s".formatted(owner, name, advice));
        }
        return position;
    }
}
