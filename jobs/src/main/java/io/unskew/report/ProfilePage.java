package io.unskew.report;

import io.unskew.profile.Estimate;
import io.unskew.profile.Matches;
import io.unskew.profile.Profile;
import io.unskew.profile.TableKeys;
import io.unskew.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Puts a profile into words, and ends with what to do next. */
public final class ProfilePage {
    private static final int KEY_WIDTH = 40;

    private final List<Page.Part> parts = new ArrayList<>();

    private ProfilePage() {}

    /**
     * @param command the one to run next, quoted for a shell
     */
    public static List<Page.Part> parts(Profile profile, String command) {
        ProfilePage page = new ProfilePage();
        switch (profile) {
            case Profile.OfKey(TableKeys table, Profile.Loads loads) -> {
                page.table(table);
                page.loads(loads, "in a join on this key");
                page.next(
                        "Count every key; Unskew finds and spreads the hot ones itself:",
                        command,
                        List.of(table),
                        loads);
            }
            case Profile.OfJoin join -> {
                join.tables().forEach(page::table);
                page.join(join);
                page.loads(join.loads(), "in this join, if it is shuffled");
                page.next(
                        "Run the join; Unskew finds and spreads the hot keys itself:",
                        command,
                        join.tables(),
                        join.loads());
            }
            case Profile.OfFiles files -> page.files(files, command);
        }
        return page.parts;
    }

    private void table(TableKeys table) {
        parts.add(new Page.Heading(table.table() + " by " + String.join(", ", table.key()) + " ("
                + String.join(", ", table.types()) + ")"));
        TableKeys.Basis basis = table.basis();
        if (basis.rows() == 0) {
            say("No rows.");
            return;
        }
        if (basis.exact()) {
            say(Units.count(basis.rows(), "row") + ", all counted. Distinct keys: " + Amounts.count(table.distinct())
                    + ".");
        } else {
            say("About " + Amounts.rough((double) basis.rows()) + " rows, of which " + Units.number(basis.rowsSeen())
                    + " were sampled" + (basis.places() == 0 ? "" : " in " + Units.count(basis.places(), "place"))
                    + ". Ranges are 99.9% sure; --exact counts every row.");
            say("Distinct keys: " + Amounts.range(table.distinct()) + "; the best guess is "
                    + Amounts.rough(table.distinct().value()) + ".");
        }
        List<String> columns = basis.exact() ? List.of("share", "rows") : List.of("share", "rows", "range");
        double most = table.hottest().isEmpty()
                ? 1
                : table.hottest().getFirst().rows().value();
        List<Page.Row> rows = new ArrayList<>();
        table.hottest().forEach(key -> rows.add(row(key.sql(), key.rows().value() / most, key.rows(), basis)));
        if (rows.isEmpty()) {
            say(basis.exact() ? "No key repeats." : "No key stands out in the sample.");
        }
        rows.add(row("all null keys", 0, table.nulls(), basis));
        rows.add(row("all empty keys", 0, table.empty(), basis));
        rows.add(row("all non-numeric keys", 0, table.nonNumeric(), basis));
        parts.add(new Page.Grid(table.hottest().isEmpty() ? "keys" : "hottest keys", columns, rows));
    }

    private static Page.Row row(String label, double bar, Estimate rows, TableKeys.Basis basis) {
        List<String> cells = new ArrayList<>(List.of(Amounts.share(rows.value() / basis.rows())));
        cells.add(
                rows.certain() || rows.value() == 0 ? Amounts.whole(rows.value()) : "~" + Amounts.rough(rows.value()));
        if (!basis.exact()) {
            cells.add(rows.certain() ? "" : Amounts.shares(rows, basis.rows()));
        }
        return new Page.Row(label, bar, cells);
    }

    private void join(Profile.OfJoin join) {
        Matches matches = join.matches();
        TableKeys left = join.tables().getFirst();
        TableKeys right = join.tables().getLast();
        parts.add(new Page.Heading("Output of the " + join.type().name().toLowerCase(Locale.ROOT) + " join"));
        Double output = matches.outputRows();
        say(
                output == null
                        ? "A sample cannot tell the whole output; --exact counts it."
                        : "Output rows in all: " + Amounts.whole(output) + ".");
        if (join.furtherConditions()) {
            say("These figures leave out the conditions that are neither a key nor a filter of one table.");
        }
        double most = matches.hottest().stream()
                .mapToDouble(key -> key.output().value())
                .reduce(1, Math::max);
        if (!matches.hottest().isEmpty()) {
            parts.add(new Page.Grid(
                    "hottest keys",
                    List.of(
                            "rows in " + Printable.fitted(left.table(), 20),
                            "rows in " + Printable.fitted(right.table(), 20),
                            "output rows"),
                    matches.hottest().stream()
                            .map(key -> new Page.Row(
                                    key.sql(),
                                    key.output().value() / most,
                                    Stream.of(key.left(), key.right(), key.output())
                                            .map(Amounts::count)
                                            .toList()))
                            .toList()));
        }
        for (int side = 0; side < 2; side++) {
            TableKeys table = join.tables().get(side);
            Estimate rows = matches.unmatchable().get(side);
            if (rows.value() > 0) {
                say(Amounts.share(rows.value() / table.basis().rows()) + " of the rows of " + table.table()
                        + " can match nothing: the key is null"
                        + (left.types().equals(right.types()) ? "." : ", or does not convert."));
            }
        }
        manyToMany(matches, left, right);
        for (int part = 0; part < left.key().size(); part++) {
            mismatch(left, right, part);
        }
    }

    private void manyToMany(Matches matches, TableKeys left, TableKeys right) {
        if (matches.manyToManyRows() == 0) {
            return;
        }
        double growth =
                matches.manyToManyRows() / (left.basis().rows() + right.basis().rows());
        String worst = matches.hottest().stream()
                .filter(Matches.Key::manyToMany)
                .findFirst()
                .map(key -> " Key " + Printable.fitted(key.sql(), KEY_WIDTH) + " alone gives "
                        + Amounts.count(key.output()) + ".")
                .orElse("");
        String rows = matches.outputRows() == null
                ? "at least ~" + Amounts.rough(matches.manyToManyRows())
                : Amounts.whole(matches.manyToManyRows());
        parts.add(new Page.Warning((growth > 1 ? "many-to-many explosion." : "many-to-many join.")
                + " Keys that repeat in both tables give " + rows + " rows"
                + (growth > 1 ? ", " + Units.times(growth) + " the input." : ".") + worst
                + " If that is not meant, filter such keys, remove one table's duplicates or add a key column."));
    }

    private void mismatch(TableKeys left, TableKeys right, int part) {
        String one = left.types().get(part);
        String other = right.types().get(part);
        if (family(one).equals(family(other))) {
            return;
        }
        boolean textAndNumber = Set.of(family(one), family(other)).equals(Set.of("string", "exact"));
        parts.add(
                new Page.Warning(
                        "mismatched key types: " + left.key().get(part) + " is " + one + " in " + left.table()
                                + ", but "
                                + right.key().get(part) + " is " + other + " in " + right.table() + "."
                                + (textAndNumber
                                        ? " Hive refuses to compare them, or compares doubles: large ids then match wrongly, and words"
                                                + " become one null key. Unskew compares exact values."
                                        : " One is converted to the other's type, in which values may not be equal as they look.")));
    }

    /** Types of one family compare with no surprise. */
    private static String family(String type) {
        return type.replaceFirst("(var)?char.*", "string").replaceFirst("(tiny|small|big)?int|decimal.*", "exact");
    }

    private void loads(Profile.Loads loads, String where) {
        parts.add(
                new Page.Heading("Forecast for " + Units.count(loads.plainRows().size(), "reducer") + " " + where));
        parts.add(new Page.Loads(List.of(
                new Page.Series("Plain hashing", "plain", loads.plainRows()),
                new Page.Series("Unskew's plan", "planned", loads.plannedRows()))));
    }

    private void next(String lead, String command, List<TableKeys> tables, Profile.Loads loads) {
        parts.add(new Page.Heading("Next"));
        say(lead);
        parts.add(new Page.Code(command));
        tables.forEach(table -> skewedBy(table, table.hotFor(loads.plainRows().size())));
    }

    private void skewedBy(TableKeys table, List<TableKeys.Key> hot) {
        List<List<String>> values = hot.stream()
                .map(TableKeys.Key::values)
                .filter(each -> !each.isEmpty())
                .toList();
        if (hot.isEmpty()) {
            say("No key of " + table.table() + " is hot enough for a SKEWED BY clause.");
        } else if (table.columns().isEmpty()) {
            say("On Hive, SKEWED BY takes only data columns, so it cannot name this key of " + table.table() + ".");
        } else {
            if (values.size() < hot.size()) {
                say("SKEWED BY cannot list a null, binary or very long key. On Hive, join such rows of " + table.table()
                        + " apart.");
            }
            if (!values.isEmpty()) {
                say("On Hive, set hive.optimize.skewjoin.compiletime=true and give " + table.table() + " this clause:");
                parts.add(new Page.Code(clause(table.columns(), values)));
            }
        }
    }

    /** Every value is a string, since Hive's grammar takes no minus sign here. */
    private static String clause(List<String> columns, List<List<String>> values) {
        return "SKEWED BY " + listed(columns.stream().map(Sql::quoteName)) + " ON "
                + listed(values.stream()
                        .map(key -> key.size() == 1
                                ? Sql.quoteString(key.getFirst())
                                : listed(key.stream().map(Sql::quoteString))));
    }

    private static String listed(Stream<String> items) {
        return items.collect(Collectors.joining(", ", "(", ")"));
    }

    private void files(Profile.OfFiles profile, String command) {
        List<Profile.Partition> partitions = profile.partitions();
        parts.add(new Page.Heading("Files of " + profile.table()));
        if (partitions.isEmpty()) {
            say("No files.");
            return;
        }
        int most = partitions.stream().mapToInt(Profile.Partition::files).max().orElse(1);
        parts.add(new Page.Grid(
                "partition",
                List.of("files", "size", "smallest", "median", "largest", "merged"),
                partitions.stream()
                        .map(each -> new Page.Row(
                                each.name().isEmpty() ? "(none)" : each.name(),
                                (double) each.files() / most,
                                List.of(
                                        Units.number(each.files()),
                                        Units.bytes(each.bytes()),
                                        Units.bytes(each.smallest()),
                                        Units.bytes(each.median()),
                                        Units.bytes(each.largest()),
                                        Units.count(each.filesAfterMerge(), "file"))))
                        .toList()));
        long before = partitions.stream().mapToLong(Profile.Partition::files).sum();
        long after = partitions.stream()
                .mapToLong(Profile.Partition::filesAfterMerge)
                .sum();
        String merge = "A merge to " + Units.bytes(profile.targetSize());
        say(Units.count(before, "file") + ", "
                + Units.bytes(
                        partitions.stream().mapToLong(Profile.Partition::bytes).sum()) + ". "
                + merge
                + (after == before
                        ? " would save nothing."
                        : " would leave " + Units.number(after) + " and save " + Units.count(before - after, "file")
                                + " (" + Amounts.share((double) (before - after) / before) + ")."));
        parts.add(new Page.Heading("Next"));
        if (profile.worthMerging()) {
            say("Merge them:");
            parts.add(new Page.Code(command));
        } else {
            say(
                    profile.refusal() == null
                            ? "Nothing to merge. To look for hot keys, add --key COLUMN."
                            : "Unskew will not merge them: " + profile.refusal() + ".");
        }
    }

    private void say(String text) {
        parts.add(new Page.Text(text));
    }
}
