package io.unskew.cli;

import io.unskew.sql.Clauses;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The outputs of one command. Each {@code --by} after the first starts another. */
final class Groupings {
    /** These say how to write, not what, so one that is given once holds for every output. */
    private static final List<Flag> SHARED =
            List.of(Flags.OVERWRITE, Flags.APPEND, Flags.FORMAT, Flags.COMPRESSION, Flags.WRITE, Flags.PARTITION);

    private Groupings() {}

    static List<Arguments> split(Arguments arguments) {
        List<List<Arguments.Given>> groups = new ArrayList<>();
        groups.add(new ArrayList<>());
        boolean seenBy = false;
        for (Arguments.Given given : arguments.options()) {
            if (given.flag().equals(Flags.BY)) {
                if (seenBy) {
                    groups.add(new ArrayList<>());
                }
                seenBy = true;
            }
            groups.getLast().add(given);
        }
        List<Arguments> own =
                groups.stream().map(group -> new Arguments(List.of(), group)).toList();
        return own.stream().map(grouping -> withShared(grouping, own)).toList();
    }

    private static Arguments withShared(Arguments grouping, List<Arguments> all) {
        List<Arguments.Given> options = new ArrayList<>(grouping.options());
        boolean hasMode = grouping.has(Flags.OVERWRITE) || grouping.has(Flags.APPEND);
        for (Flag flag : SHARED) {
            List<Arguments> givers =
                    all.stream().filter(other -> other.has(flag)).toList();
            boolean isMode = flag.equals(Flags.OVERWRITE) || flag.equals(Flags.APPEND);
            if (givers.size() == 1 && !grouping.has(flag) && grouping.has(Flags.OUTPUT) && !(isMode && hasMode)) {
                givers.getFirst().values(flag).forEach(value -> options.add(new Arguments.Given(flag, value)));
            }
        }
        return new Arguments(List.of(), options);
    }

    /** @param aggregate whether to aggregate even with no {@code --by} */
    static Clauses.SelectClause select(Arguments grouping, boolean aggregate) {
        grouping.refuseTogether(Flags.ORDER_BY, Flags.DISTRIBUTE_BY);
        grouping.refuseTogether(Flags.ORDER_BY, Flags.SORT_BY);
        grouping.requireFor(Flags.LIMIT_PER_KEY, Flags.DISTRIBUTE_BY);
        Optional<String> by = grouping.value(Flags.BY);
        return new Clauses.SelectClause(
                // Of a group, * can only mean its keys.
                grouping.value(Flags.SELECT).or(() -> by).orElse("*"),
                grouping.has(Flags.DISTINCT),
                by.orElse(null),
                aggregate,
                grouping.value(Flags.HAVING).orElse(null),
                grouping.value(Flags.ORDER_BY).orElse(null),
                grouping.value(Flags.DISTRIBUTE_BY).orElse(null),
                grouping.value(Flags.SORT_BY).orElse(null),
                boxed(grouping.count(Flags.LIMIT)),
                boxed(grouping.count(Flags.LIMIT_PER_KEY, 1, Long.MAX_VALUE)));
    }

    private static @Nullable Long boxed(OptionalLong count) {
        return count.isPresent() ? count.getAsLong() : null;
    }
}
