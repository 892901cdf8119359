package io.unskew.cli;

import io.unskew.plan.Plan;
import io.unskew.run.RunOptions;
import io.unskew.sql.Clauses;
import io.unskew.sql.Relation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Join, groupby, sort and copy: one query whose clauses are options, and which differ only in what they insist on. */
abstract class QueryCommand implements Command {
    /** Checks the count of tables, and returns how each after the first is joined. */
    List<Clauses.JoinClause> joins(Arguments arguments) {
        arguments.requireOneTable(name());
        String strategy = arguments.value(Flags.STRATEGY).orElse("auto");
        if (strategy.equals("map") || strategy.equals("shuffle")) {
            throw Flags.STRATEGY.refuse(
                    strategy, "that is for joins; " + name() + " takes auto, one-phase or two-phase");
        }
        return List.of();
    }

    Clauses.SelectClause select(Arguments grouping) {
        return Groupings.select(grouping, false);
    }

    /** Returns a command's own options, then those that every query takes. */
    static List<Flag> queryFlags(List<Flag> own, List<Flag> later) {
        return Flags.all(
                own,
                List.of(Flags.SELECT, Flags.WHERE, Flags.DISTINCT),
                later,
                Flags.OUTPUTS,
                Flags.TABLES,
                Flags.RUNS,
                Flags.TUNING);
    }

    @Override
    public final void run(Session session) throws IOException {
        Arguments arguments = session.arguments();
        List<Clauses.JoinClause> joins = joins(arguments);
        List<Arguments> groupings = Groupings.split(arguments);
        List<Clauses.SelectClause> selects =
                groupings.stream().map(this::select).toList();
        List<Output> outputs = groupings.stream().map(Output::of).toList();
        RunOptions options = session.runOptions();
        Relation rows = Clauses.from(
                session.sources(), joins, arguments.value(Flags.WHERE).orElse(null), session.catalog());
        List<Plan.Write> writes = new ArrayList<>();
        for (int index = 0; index < selects.size(); index++) {
            writes.add(outputs.get(index).write(rows.select(selects.get(index)), session));
        }
        Output.requireApart(outputs, writes, session.conf());
        session.execute(options, writes);
    }
}
