package io.unskew.script;

import io.unskew.catalog.Catalog;
import io.unskew.data.UnskewException;
import io.unskew.sql.CreateTable;
import io.unskew.sql.HiveParser.AlterContext;
import io.unskew.sql.HiveParser.AnalyzeContext;
import io.unskew.sql.HiveParser.CreateDatabaseContext;
import io.unskew.sql.HiveParser.CreateTableContext;
import io.unskew.sql.HiveParser.CreateTableStatementContext;
import io.unskew.sql.HiveParser.CreateViewContext;
import io.unskew.sql.HiveParser.DropContext;
import io.unskew.sql.HiveParser.DropDatabaseContext;
import io.unskew.sql.HiveParser.ExplainContext;
import io.unskew.sql.HiveParser.LoadContext;
import io.unskew.sql.HiveParser.QueryStatementContext;
import io.unskew.sql.HiveParser.RepairContext;
import io.unskew.sql.HiveParser.StatementContext;
import io.unskew.sql.HiveParser.TruncateContext;
import io.unskew.sql.HiveParser.UseContext;
import io.unskew.sql.Syntax;
import io.unskew.sql.TableName;
import java.io.IOException;

/** Sends each statement to the code that runs it. */
final class Statements {
    private final Pass pass;
    private final Catalog catalog;
    private boolean wroteFiles;

    Statements(Pass pass) {
        this.pass = pass;
        catalog = pass.catalog();
    }

    void run(StatementContext statement) throws IOException {
        pass.views().startStatement();
        switch (statement) {
            case QueryStatementContext node -> wroteFiles |= new Queries(pass).run(node.query());
            case ExplainContext node -> explain(node.statement());
            case CreateTableStatementContext node -> createTable(node.createTable());
            case CreateViewContext node -> {
                pass.views().create(node);
                if (pass.runs() && node.TEMPORARY() == null) {
                    pass.driver()
                            .say("View %s lasts only until this script ends.".formatted(Pass.name(node.tableName())));
                }
            }
            case CreateDatabaseContext node ->
                catalog.entries().createDatabase(Syntax.name(node.name()), node.ifNotExists() != null);
            case DropDatabaseContext node ->
                catalog.entries()
                        .dropDatabase(Syntax.name(node.name()), node.ifExists() != null, node.CASCADE() != null);
            // Hive's hive.exec.drop.ignorenonexistent is on by default, and scripts count on it.
            case DropContext node when node.VIEW() != null -> pass.views().drop(TableName.of(node.tableName()));
            case DropContext node -> catalog.entries().drop(Pass.name(node.tableName()), true);
            case TruncateContext node ->
                catalog.contents().truncate(Pass.name(node.tableName()), pass.fixed(node.partition()));
            case AlterContext node -> new Alterations(pass, Pass.name(node.tableName())).run(node.alteration());
            case LoadContext node -> {
                new Load(pass, node).run(wroteFiles);
                wroteFiles = true;
            }
            case UseContext node -> catalog.use(Syntax.name(node.name()));
            case RepairContext node -> new Alterations(pass, Pass.name(node.tableName())).repair();
            // Unskew samples the files, so it needs no statistics.
            case AnalyzeContext node -> catalog.table(Pass.name(node.tableName()));
            default -> new Listings(pass).run(statement);
        }
    }

    private void explain(StatementContext statement) throws IOException {
        boolean hasPlan = statement instanceof QueryStatementContext
                || (statement instanceof CreateTableStatementContext create
                        && create.createTable().query() != null);
        new Statements(pass.explaining()).run(statement);
        if (!hasPlan && pass.mode() != Mode.REHEARSE) {
            pass.driver().say("This statement has no plan to explain.");
        }
    }

    private void createTable(CreateTableContext node) throws IOException {
        CreateTable table = CreateTable.of(node);
        if (pass.views().has(table.name())) {
            throw new UnskewException("view %s already exists.".formatted(table.name()));
        }
        if (node.query() != null) {
            new Queries(pass).createAs(table, node);
            wroteFiles = true;
        } else if (node.like != null) {
            catalog.entries().createLike(table, Pass.name(node.like));
        } else {
            catalog.entries().create(table);
        }
    }
}
