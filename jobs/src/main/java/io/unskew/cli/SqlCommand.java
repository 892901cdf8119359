package io.unskew.cli;

import io.unskew.catalog.Definitions;
import io.unskew.data.Schema;
import io.unskew.data.UsageException;
import io.unskew.job.Cluster;
import io.unskew.plan.Plan;
import io.unskew.run.RunOptions;
import io.unskew.script.Driver;
import io.unskew.script.Script;
import io.unskew.sql.Fragment;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs a HiveQL script. */
final class SqlCommand implements Command {
    private static final Flag FILE = Flag.value("file", "FILE", "the script, or - for standard input")
            .shortName("f")
            .repeatable();
    private static final Flag TEXT = Flag.value("execute", "HIVEQL", "statements, to run after any file's")
            .shortName("e")
            .repeatable();
    private static final Flag VARIABLE = Flag.value(
                    "hivevar", "NAME=VALUE", "fills ${NAME} in the script, as --define does")
            .repeatable();
    private static final Flag SETTING = Flag.value("hiveconf", "KEY=VALUE", "a SET before the first statement")
            .repeatable();

    @Override
    public String name() {
        return "sql";
    }

    @Override
    public String summary() {
        return "runs a HiveQL script";
    }

    @Override
    public String usage() {
        return "-f FILE | -e HIVEQL [OPTION...]";
    }

    @Override
    public List<String> examples() {
        return List.of(
                "unskew sql --warehouse warehouse -f nightly.hql --define day=2026-03-20",
                "unskew sql --ddl tables.sql -e 'SELECT url, count(*) FROM log GROUP BY url' --output urls");
    }

    @Override
    public List<Flag> flags() {
        List<Flag> tables = Flags.TABLES.stream()
                .filter(flag -> !flag.name().equals(Flags.SCHEMA.name()))
                .toList();
        return Flags.all(List.of(FILE, TEXT, VARIABLE, SETTING), Flags.OUTPUTS, tables, Flags.RUNS, Flags.TUNING);
    }

    @Override
    public void run(Session session) throws IOException {
        Arguments arguments = session.arguments();
        if (!arguments.operands().isEmpty() || !(arguments.has(FILE) || arguments.has(TEXT))) {
            throw new UsageException("sql takes its script from -f FILE or -e HIVEQL");
        }
        Output.of(arguments);
        Map<String, String> variables = new HashMap<>(session.defines());
        variables.putAll(arguments.pairs(VARIABLE));
        Script script = Script.parse(statements(session), variables);
        if (arguments.has(Flags.OUTPUT) && script.selects() != 1) {
            throw new UsageException("--output takes the rows of one SELECT, and this script has " + script.selects());
        }
        if (arguments.has(Flags.EXPLAIN)) {
            script.explain(session.catalog(), new SessionDriver(session));
        } else {
            script.run(session.catalog(), new SessionDriver(session));
        }
    }

    private static List<Fragment> statements(Session session) throws IOException {
        List<Fragment> statements = new ArrayList<>();
        session.arguments()
                .pairs(SETTING)
                .forEach((key, value) -> statements.add(Fragment.of("SET " + key + "=" + value, SETTING.toString())));
        for (String file : session.arguments().values(FILE)) {
            String text = file.equals("-")
                    ? Definitions.text(System.in, "standard input")
                    : LocalFiles.readText(session.conf(), file);
            statements.addAll(Fragment.split(text, file.equals("-") ? "" : file));
        }
        session.arguments().values(TEXT).forEach(text -> statements.addAll(Fragment.split(text, "")));
        return statements;
    }

    private record SessionDriver(Session session) implements Driver {
        @Override
        public Cluster cluster() throws IOException {
            return session.cluster();
        }

        @Override
        public RunOptions options() {
            return session.runOptions();
        }

        @Override
        public Plan.Write result(Plan rows) throws IOException {
            return session.write(rows);
        }

        @Override
        public void print(Schema columns, List<List<String>> rows) {
            session.print(columns, rows);
        }

        @Override
        public void execute(RunOptions options, List<Plan.Write> writes) throws IOException {
            session.execute(options, writes);
        }

        @Override
        public void explain(RunOptions options, List<Plan.Write> writes) throws IOException {
            session.explain(options, writes);
        }

        @Override
        public void say(String line) {
            session.say(line);
        }
    }
}
