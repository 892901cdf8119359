package io.unskew.script;

import io.unskew.catalog.Catalog;
import io.unskew.data.UnskewException;
import io.unskew.data.UsageException;
import io.unskew.expr.QueryTime;
import io.unskew.sql.Fragment;
import io.unskew.sql.HiveParser.QueryStatementContext;
import io.unskew.sql.HiveParser.StatementContext;
import io.unskew.sql.SqlException;
import io.unskew.sql.Syntax;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A parsed script, with its variables filled in. */
public final class Script {
    /** @param tree null for SET */
    private record Statement(Fragment text, @Nullable StatementContext tree) {}

    private final List<Statement> statements;

    private Script(List<Statement> statements) {
        this.statements = statements;
    }

    /** @param fragments from {@link Fragment#split} */
    public static Script parse(List<Fragment> fragments, Map<String, String> defines) {
        ScriptVariables variables = new ScriptVariables(defines);
        List<Statement> statements = new ArrayList<>();
        for (Fragment fragment : fragments) {
            try {
                Fragment filled = variables.fill(fragment);
                statements.add(new Statement(filled, filled.isSetting() ? null : Syntax.statement(filled)));
            } catch (UnskewException failure) {
                throw SqlException.at(fragment.place(), failure);
            }
        }
        return new Script(statements);
    }

    /** How many statements are queries that give rows rather than insert them. */
    public long selects() {
        return statements.stream()
                .filter(statement -> statement.tree() instanceof QueryStatementContext query
                        && query.query().insert() == null
                        && query.query().term(0).insert() == null)
                .count();
    }

    /** Runs nothing unless every statement binds. */
    public void run(Catalog catalog, Driver driver) throws IOException {
        if (statements.size() > 1) {
            pass(Mode.REHEARSE, catalog.rehearsal(), driver);
        }
        pass(Mode.RUN, catalog, driver);
    }

    /** Prints the plans, and changes nothing. */
    public void explain(Catalog catalog, Driver driver) throws IOException {
        pass(Mode.REHEARSE, catalog.rehearsal(), driver);
        pass(Mode.EXPLAIN, catalog.rehearsal(), driver);
    }

    private void pass(Mode mode, Catalog catalog, Driver driver) throws IOException {
        Settings settings = new Settings(driver, mode);
        Statements runner = new Statements(new Pass(mode, catalog, driver, settings));
        for (Statement statement : statements) {
            try {
                if (statement.tree() == null) {
                    settings.apply(Setting.of(statement.text()));
                } else {
                    StatementContext tree = statement.tree();
                    new QueryTime(Instant.now().truncatedTo(ChronoUnit.MILLIS), settings.zone()).during(() -> {
                        runner.run(tree);
                        return tree;
                    });
                }
            } catch (UsageException failure) {
                throw failure;
            } catch (UnskewException failure) {
                throw SqlException.at(statement.text().place(), failure);
            }
        }
        settings.reportIgnored();
    }
}
