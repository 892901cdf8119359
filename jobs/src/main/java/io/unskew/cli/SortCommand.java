package io.unskew.cli;

import io.unskew.data.UsageException;
import io.unskew.sql.Clauses;
import java.util.List;
import java.util.stream.Stream;

final class SortCommand extends QueryCommand {
    @Override
    public String name() {
        return "sort";
    }

    @Override
    public String summary() {
        return "Sorts rows on all reducers at once, or keeps the first rows of each key";
    }

    @Override
    public String usage() {
        return "TABLE (--order-by KEYS | --distribute-by EXPRS --sort-by KEYS) [OPTION...]";
    }

    @Override
    public List<String> examples() {
        return List.of(
                "unskew sort log --order-by 'amount DESC, ts' --limit 100",
                "unskew sort log --order-by user_id --output sorted",
                "unskew sort log --distribute-by user_id --sort-by 'user_id, amount DESC' --limit-per-key 3");
    }

    @Override
    public List<Flag> flags() {
        return queryFlags(Flags.ORDERS, List.of());
    }

    @Override
    Clauses.SelectClause select(Arguments grouping) {
        if (Stream.of(Flags.ORDER_BY, Flags.DISTRIBUTE_BY, Flags.SORT_BY).noneMatch(grouping::has)) {
            throw new UsageException("sort needs --order-by, or --distribute-by and --sort-by");
        }
        return super.select(grouping);
    }
}
