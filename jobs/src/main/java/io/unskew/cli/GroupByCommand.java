package io.unskew.cli;

import io.unskew.data.UsageException;
import io.unskew.sql.Clauses;
import java.util.List;

final class GroupByCommand extends QueryCommand {
    @Override
    public String name() {
        return "groupby";
    }

    @Override
    public String summary() {
        return "Aggregates rows, with any number of exact distinct counts and groupings in one scan";
    }

    @Override
    public String usage() {
        return "TABLE [--by EXPRS] --select EXPRS [OPTION...]";
    }

    @Override
    public List<String> examples() {
        return List.of(
                "unskew groupby log --by user_id --select 'user_id, count(*) AS n, count(DISTINCT url)' --having 'n > 1'",
                "unskew groupby log --select 'count(*), median(amount)'",
                "unskew groupby log --by url --select 'url, count(*)' --output a --by ds --select 'ds, sum(amount)' --output b");
    }

    @Override
    public List<Flag> flags() {
        return queryFlags(Flags.GROUPS, Flags.ORDERS);
    }

    @Override
    Clauses.SelectClause select(Arguments grouping) {
        if (!grouping.has(Flags.BY) && !grouping.has(Flags.SELECT) && !grouping.has(Flags.DISTINCT)) {
            throw new UsageException("groupby needs --by, --select or --distinct, as in: --select 'count(*)'");
        }
        return Groupings.select(grouping, !grouping.has(Flags.DISTINCT));
    }
}
