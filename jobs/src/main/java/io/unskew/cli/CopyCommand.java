package io.unskew.cli;

import java.util.List;

final class CopyCommand extends QueryCommand {
    @Override
    public String name() {
        return "copy";
    }

    @Override
    public String summary() {
        return "Shows, filters, converts or partitions a table";
    }

    @Override
    public String usage() {
        return "TABLE [OPTION...]";
    }

    @Override
    public List<String> examples() {
        return List.of(
                "unskew copy log --limit 10",
                "unskew copy log --where 'amount > 10' --format parquet --partition-by ds --output out",
                "unskew copy log --where 'ds = latest(ds)' --output today.csv");
    }

    @Override
    public List<Flag> flags() {
        return queryFlags(List.of(), Flags.ORDERS);
    }
}
