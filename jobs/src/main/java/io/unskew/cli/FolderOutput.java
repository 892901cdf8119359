package io.unskew.cli;

import io.unskew.catalog.Definitions;
import io.unskew.catalog.Inserts;
import io.unskew.catalog.Locations;
import io.unskew.catalog.Partitions;
import io.unskew.catalog.Skews;
import io.unskew.catalog.Sources;
import io.unskew.catalog.Tables;
import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.data.UsageException;
import io.unskew.plan.Plan;
import io.unskew.sql.Syntax;
import io.unskew.table.Destination;
import io.unskew.table.Storage;
import io.unskew.table.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;

/** Fits a result to the table that {@code --output} names: a declared one, one that a folder holds, or a new one. */
final class FolderOutput {
    private final Output output;
    private final Arguments arguments;
    private final String target;
    private final Session session;
    private final SequencedMap<String, String> fixed;
    private final List<String> dynamic;

    FolderOutput(Output output, String target, Session session) {
        this.output = output;
        this.target = target;
        this.session = session;
        arguments = output.arguments();
        fixed = fixedValues(arguments);
        dynamic = arguments.names(Flags.PARTITION_BY);
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (String name : partitionNames()) {
            if (!seen.add(name)) {
                throw new UsageException("partition column " + name + " is named twice");
            }
        }
    }

    Plan.Write write(Plan result) throws IOException {
        Plan rows = ResultColumns.withoutFixed(result, fixed);
        Sources sources = session.catalog().sources();
        Optional<String> declared = sources.declaredTarget(target);
        if (declared.isPresent()) {
            requireSameLayout(session.catalog().table(declared.get()));
            Destination.Folder folder = session.catalog().destination(declared.get(), output.mode(), fixed);
            folder = Inserts.destination(
                    withOptions(folder.table()), folder.mode(), folder.fixed(), folder.definition(), true);
            return Inserts.into(ResultColumns.inOrderOf(folder, rows, false), folder);
        }
        Path location = Locations.resolve(session.conf(), target);
        // A target that may not be touched is refused by the commit, whatever it holds.
        boolean mayExist = output.mode() != Destination.Mode.CREATE || !fixed.isEmpty();
        Optional<Table> old = mayExist ? existing(sources, location) : Optional.empty();
        boolean replacedWhole = output.mode() == Destination.Mode.OVERWRITE
                && fixed.isEmpty()
                && dynamic.isEmpty()
                && old.map(table -> table.partitionColumns().size() == 0).orElse(true);
        if (old.isEmpty() || replacedWhole) {
            return intoNew(rows, result.schema(), old.map(Table::location).orElse(location), old);
        }
        return intoExisting(rows, old.get());
    }

    private Optional<Table> existing(Sources sources, Path location) throws IOException {
        try {
            return sources.existing(location);
        } catch (UnskewException e) {
            throw new UnskewException(
                    target + " exists, and is not a table that Unskew can write to: " + e.getMessage(), e);
        }
    }

    private Plan.Write intoNew(Plan rows, Schema result, Path location, Optional<Table> replaced) throws IOException {
        Schema given = Definitions.storable(rows.schema());
        List<Field> partitionColumns = new ArrayList<>();
        List<String> untyped = new ArrayList<>();
        for (String name : fixed.keySet()) {
            int index = result.indexOf(name);
            partitionColumns.add(new Field(name, index < 0 ? Type.STRING : result.type(index)));
            if (index < 0) {
                untyped.add(name);
            }
        }
        List<Field> columns = new ArrayList<>(given.fields());
        for (String name : dynamic) {
            Field column = given.field(ResultColumns.require(given, name, Flags.PARTITION_BY));
            columns.remove(column);
            partitionColumns.add(column);
        }
        if (columns.isEmpty()) {
            throw new UsageException("every column is a partition column, and the files need at least one");
        }
        Schema data = new Schema(columns);
        Storage inherited = replaced.isPresent()
                ? DefaultStorage.replacing(replaced.get().storage())
                : DefaultStorage.ofLargestInput(session.conf(), rows);
        Storage storage = output.format()
                .filter(format -> format != inherited.format())
                .map(DefaultStorage::of)
                .orElse(inherited);
        Table table = new Table(
                location.getName(),
                location,
                data,
                new Schema(partitionColumns),
                output.configure(storage),
                false,
                skew(data).orElse(null),
                replaced.map(Table::buckets).orElse(0),
                null);
        Destination.Folder folder = Inserts.destination(
                table, output.mode(), Partitions.leading(table, fixed), Definitions.ddl(table, untyped), false);
        return Inserts.into(ResultColumns.inOrderOf(folder, rows, true), folder);
    }

    private Plan.Write intoExisting(Plan rows, Table existing) {
        requireSameLayout(existing);
        if (existing.registered() != null) {
            throw new UnskewException(
                    target + " has partitions in other places. Write to it by name, with --warehouse.");
        }
        Table table = withOptions(existing);
        List<String> values = Partitions.leading(table, fixed);
        Plan ordered =
                ResultColumns.inOrderOf(Inserts.destination(table, output.mode(), values, null, false), rows, true);
        if (table.inferred()) {
            // Guessed types describe the old rows only, and must not round or refuse the new ones.
            List<Type> own = Definitions.storable(ordered.schema()).types();
            table = Tables.withColumns(
                    table,
                    new Schema(IntStream.range(0, existing.columns().size())
                            .mapToObj(index ->
                                    new Field(existing.columns().field(index).name(), own.get(index)))
                            .toList()),
                    table.partitionColumns());
        }
        return Inserts.into(ordered, Inserts.destination(table, output.mode(), values, null, false));
    }

    /** Rows that join others must be laid out like them. Leaving the options out means just that. */
    private void requireSameLayout(Table table) {
        List<String> own = table.partitionColumns().names();
        List<String> named = partitionNames();
        boolean known = named.stream().allMatch(name -> table.partitionColumns().indexOf(name) >= 0);
        if (!known || (!dynamic.isEmpty() && named.size() != own.size())) {
            throw new UnskewException(
                    "%s exists and is %s, so it cannot take rows partitioned by %s. Choose another --output."
                            .formatted(
                                    target,
                                    own.isEmpty() ? "not partitioned" : "partitioned by " + String.join(", ", own),
                                    String.join(", ", named)));
        }
        if (skew(table.columns()).filter(skew -> !skew.equals(table.skew())).isPresent()) {
            throw new UnskewException(
                    target + " exists with other skewed values. Leave out --skewed-by, or choose another --output.");
        }
    }

    /** Only the compression may differ between the files of one table. */
    private Table withOptions(Table table) {
        Storage own = table.storage();
        Storage wanted = output.configure(own);
        boolean same = output.format().orElse(own.format()) == own.format()
                && wanted.with(Storage.COMPRESSION, "").equals(own.with(Storage.COMPRESSION, ""));
        if (!same) {
            throw new UnskewException(
                    "%s exists as %s, and one table has one format. Leave out --format and --write, or choose another --output."
                            .formatted(target, DefaultStorage.describe(own)));
        }
        return Tables.withStorage(table, _ -> wanted);
    }

    private Optional<Table.Skew> skew(Schema columns) {
        return arguments
                .value(Flags.SKEWED_BY)
                .map(clause -> Flag.parsed(clause, Syntax::skew))
                .map(skew -> Skews.checked(new Table.Skew(skew.columns(), skew.values(), true), columns));
    }

    private List<String> partitionNames() {
        return Stream.concat(fixed.keySet().stream(), dynamic.stream()).toList();
    }

    /** Takes {@code ds=1}, {@code ds=1,hr=2}, {@code ds=1/hr=2} and {@code ds='1'}. */
    private static SequencedMap<String, String> fixedValues(Arguments arguments) {
        SequencedMap<String, String> values = new LinkedHashMap<>();
        for (String given : arguments.values(Flags.PARTITION)) {
            boolean oneQuotedValue = given.matches("[^=]+='[^']*'");
            for (String pair : oneQuotedValue ? new String[] {given} : given.split("[,/] *(?=\\w+=)", -1)) {
                String[] parts = pair.split("=", 2);
                String value = parts.length < 2 ? "" : parts[1].replaceFirst("^'(.*)'$", "$1");
                if (parts[0].isBlank() || value.isEmpty()) {
                    throw Flags.PARTITION.refuse(given, "use COLUMN=VALUE, or --partition-by COLUMN");
                }
                if (values.put(TableArguments.unquoted(parts[0]), value) != null) {
                    throw Flags.PARTITION.refuse(given, "a command writes one named partition");
                }
            }
        }
        return values;
    }
}
