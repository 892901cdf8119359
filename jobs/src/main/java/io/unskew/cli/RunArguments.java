package io.unskew.cli;

import io.unskew.data.UsageException;
import io.unskew.plan.Tuning;
import io.unskew.run.RunOptions;
import io.unskew.sql.Syntax;
import io.unskew.table.BadRows;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.ThreadLocalRandom;

/** The options that say how to run, as the runner takes them. */
final class RunArguments {
    /** Far more than any cluster runs at once. The planner keeps several buckets for each. */
    private static final int MOST_REDUCERS = 100_000;

    private RunArguments() {}

    static RunOptions parse(CommandLine line) {
        Arguments arguments = line.arguments();
        Tuning tuning = tuning(arguments, line.generic());
        BadRows.Policy policy =
                arguments.choice(Flags.BAD_ROWS, BadRows.Policy.class).orElse(BadRows.Policy.FAIL);
        String cap = arguments.value(Flags.MAX_BAD_ROWS).orElse("").strip();
        if (!cap.isEmpty() && policy == BadRows.Policy.FAIL) {
            throw new UsageException("--max-bad-rows needs --bad-rows null or --bad-rows skip");
        }
        boolean isShare = cap.endsWith("%");
        OptionalLong targetSize = arguments.size(Flags.TARGET_SIZE);
        return new RunOptions(
                tuning,
                policy,
                isShare ? Long.MAX_VALUE : arguments.count(Flags.MAX_BAD_ROWS).orElse(Long.MAX_VALUE),
                isShare ? share(cap) : 1,
                targetSize.orElse(RunOptions.TARGET_SIZE),
                tuning.reducers() > 0 ? 0 : targetSize.orElse(RunOptions.MERGE_BELOW),
                arguments
                        .count(Flags.SEED)
                        .orElseGet(() -> ThreadLocalRandom.current().nextLong()));
    }

    private static Tuning tuning(Arguments arguments, List<String> generic) {
        boolean balance = !arguments.value(Flags.SKEW).orElse("auto").equals("off");
        if (!balance && arguments.has(Flags.HOT_KEYS)) {
            throw new UsageException("--hot-keys and --skew off do not go together: choose one");
        }
        return new Tuning(
                (int) arguments.count(Flags.REDUCERS, 1, MOST_REDUCERS).orElseGet(() -> genericReducers(generic)),
                (int) arguments.count(Flags.MAX_REDUCERS, 1, MOST_REDUCERS).orElse(Tuning.AUTO.maxReducers()),
                arguments.choice(Flags.STRATEGY, Tuning.Strategy.class).orElse(Tuning.Strategy.AUTO),
                balance,
                arguments
                        .value(Flags.HOT_KEYS)
                        .map(keys -> Flag.parsed(keys, Syntax::literals))
                        .orElse(List.of()));
    }

    /** Hadoop's own key counts when given with {@code -D}. In a site file it is a default for other programs. */
    private static long genericReducers(List<String> generic) {
        long reducers = 0;
        for (String word : generic) {
            if (word.matches("(mapreduce\\.job\\.reduces|mapred\\.reduce\\.tasks)=\\d{1,9}")) {
                reducers = Math.min(Long.parseLong(word.substring(word.indexOf('=') + 1)), MOST_REDUCERS);
            }
        }
        return reducers;
    }

    private static double share(String percent) {
        String number = percent.substring(0, percent.length() - 1).strip();
        if (!number.matches("\\d+\\.?\\d*|\\.\\d+") || Double.parseDouble(number) > 100) {
            throw Flags.MAX_BAD_ROWS.refuse(percent, "use a count such as 100, or a share from 0% to 100%");
        }
        return Double.parseDouble(number) / 100;
    }
}
