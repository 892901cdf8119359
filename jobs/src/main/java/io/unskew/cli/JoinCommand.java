package io.unskew.cli;

import io.unskew.data.UsageException;
import io.unskew.join.JoinType;
import io.unskew.report.Units;
import io.unskew.sql.Clauses;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

final class JoinCommand extends QueryCommand {
    private static final Flag TYPE = Flag.value(
            "type", "TYPES", "inner (default), left, right, full, semi or anti; one value, or one for each --on");

    @Override
    public String name() {
        return "join";
    }

    @Override
    public String summary() {
        return "Joins tables, and spreads hot, null and dirty keys over the reducers";
    }

    @Override
    public String usage() {
        return "TABLE TABLE... (--on EXPR | --using COLUMNS)... [OPTION...]";
    }

    @Override
    public List<String> examples() {
        return List.of(
                "unskew join orders.csv customers.csv --using customer_id",
                "unskew join l=log u=users --on 'l.user_id = u.user_id' --type left --select 'l.url, u.name' --output out",
                "unskew join l=log u=users p=profiles --on 'l.user_id = u.user_id' --on 'l.user_id = p.user_id'",
                "unskew join l=log u=users --using user_id --by u.school --select 'u.school, count(*)'");
    }

    @Override
    public List<Flag> flags() {
        return queryFlags(List.of(Flags.ON, Flags.USING, TYPE), Flags.all(Flags.GROUPS, Flags.ORDERS));
    }

    @Override
    List<Clauses.JoinClause> joins(Arguments arguments) {
        int joins = arguments.operands().size() - 1;
        if (joins < 1) {
            throw new UsageException(
                    "join takes two or more tables, as in: " + examples().getFirst());
        }
        List<Arguments.Given> conditions = arguments.options().stream()
                .filter(given -> given.flag().equals(Flags.ON) || given.flag().equals(Flags.USING))
                .toList();
        if (conditions.size() == 1 && arguments.has(Flags.USING)) {
            conditions = Collections.nCopies(joins, conditions.getFirst());
        }
        if (conditions.size() != joins) {
            throw new UsageException("%d tables take %d --on or --using, not %d. %s"
                    .formatted(
                            joins + 1,
                            joins,
                            conditions.size(),
                            conditions.size() > joins
                                    ? "Combine conditions with AND."
                                    : "Give one for each table after the first."));
        }
        List<JoinType> types = types(arguments, joins);
        List<Clauses.JoinClause> clauses = new ArrayList<>();
        for (Arguments.Given condition : conditions) {
            JoinType type = types.get(clauses.size());
            clauses.add(
                    condition.flag().equals(Flags.ON)
                            ? new Clauses.JoinClause(type, condition.value(), List.of())
                            : new Clauses.JoinClause(type, null, condition.names()));
        }
        return clauses;
    }

    private static List<JoinType> types(Arguments arguments, int joins) {
        String given = arguments.has(TYPE) ? String.join(",", arguments.values(TYPE)) : "inner";
        List<JoinType> types = new ArrayList<>();
        for (String word : given.split(",", -1)) {
            types.add(Arrays.stream(JoinType.values())
                    .filter(type -> type.name().equalsIgnoreCase(word.strip()))
                    .findFirst()
                    .orElseThrow(() -> TYPE.refuse(word, "use inner, left, right, full, semi or anti")));
        }
        if (types.size() != 1 && types.size() != joins) {
            throw TYPE.refuse(given, "give one type, or one for each of the " + Units.count(joins, "join"));
        }
        return types.size() == 1 ? Collections.nCopies(joins, types.getFirst()) : types;
    }
}
