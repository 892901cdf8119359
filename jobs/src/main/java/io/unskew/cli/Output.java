package io.unskew.cli;

import io.unskew.catalog.Locations;
import io.unskew.catalog.Partitions;
import io.unskew.data.Schema;
import io.unskew.data.Sink;
import io.unskew.data.UsageException;
import io.unskew.plan.Plan;
import io.unskew.table.Destination;
import io.unskew.table.FormatKind;
import io.unskew.table.OneFile;
import io.unskew.table.RowPrinters;
import io.unskew.table.Storage;
import io.unskew.table.StorageOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Where one result goes, as its options say: standard output, one file, a declared table or a folder. */
record Output(Arguments arguments, @Nullable String target, Destination.Mode mode) {
    private static final List<Flag> LAYOUTS = List.of(Flags.PARTITION, Flags.PARTITION_BY, Flags.SKEWED_BY);

    /** Checks all that can be checked without a look at any file. */
    static Output of(Arguments arguments) {
        arguments.refuseTogether(Flags.OVERWRITE, Flags.APPEND);
        Destination.Mode mode = arguments.has(Flags.OVERWRITE)
                ? Destination.Mode.OVERWRITE
                : arguments.has(Flags.APPEND) ? Destination.Mode.APPEND : Destination.Mode.CREATE;
        Output output = new Output(arguments, arguments.value(Flags.OUTPUT).orElse(null), mode);
        if (output.target == null) {
            Flags.all(LAYOUTS, List.of(Flags.OVERWRITE, Flags.APPEND, Flags.COMPRESSION))
                    .forEach(flag -> arguments.requireFor(flag, Flags.OUTPUT));
            if (!List.of("text", "csv").contains(arguments.value(Flags.FORMAT).orElse("text"))) {
                arguments.requireFor(Flags.FORMAT, Flags.OUTPUT);
            }
            if (!output.isCsv() && arguments.has(Flags.WRITE)) {
                throw new UsageException("--write needs --output, or --format csv");
            }
        } else if (output.isOneFile()) {
            output.checkOneFile();
        }
        if (!output.isOneFile()
                && ("guard".equals(output.writeOptions().get(OneFile.FORMULAS))
                        || output.writeOptions().containsKey(OneFile.BYTE_ORDER_MARK))) {
            throw new UsageException("--write formulas=guard and --write bom are for one .csv or .tsv file");
        }
        if (output.writeOptions().containsKey(StorageOptions.FORMAT)) {
            throw new UsageException("use --format for the output's format, not --write");
        }
        StorageOptions.apply(Storage.of(FormatKind.TEXT), output.writeOptions());
        return output;
    }

    /** Two outputs in one place would each replace or refuse the other. */
    static void requireApart(List<Output> outputs, List<Plan.Write> writes, Configuration conf) throws IOException {
        List<Path> places = new ArrayList<>();
        for (int index = 0; index < writes.size(); index++) {
            String target = outputs.get(index).target;
            if (target == null) {
                continue;
            }
            Path place = writes.get(index).destination() instanceof Destination.Folder folder
                    ? Locations.below(
                            folder.table().location(),
                            Partitions.name(folder.table().partitionColumns(), folder.fixed()))
                    : Locations.resolve(conf, target);
            if (places.stream()
                    .anyMatch(other -> Locations.contains(other, place) || Locations.contains(place, other))) {
                throw Flags.OUTPUT.refuse(target, "another grouping writes there too; give each a place of its own");
            }
            places.add(place);
        }
    }

    Plan.Write write(Plan rows, Session session) throws IOException {
        if (target == null) {
            return new Plan.Write(rows, new Destination.Client(printer(rows.schema(), session.standardOutput())));
        }
        if (isOneFile()) {
            return new Plan.Write(
                    rows,
                    new Destination.Client(session.cluster()
                            .closing(new OneFile(
                                    session.conf(),
                                    Locations.resolve(session.conf(), target),
                                    rows.schema(),
                                    writeOptions(),
                                    mode))));
        }
        return new FolderOutput(this, target, session).write(rows);
    }

    Sink printer(Schema columns, StandardOutput out) {
        Sink printer = isCsv()
                ? RowPrinters.csv(columns, out, configure(Storage.of(FormatKind.CSV)))
                : out.isTerminal() ? RowPrinters.aligned(columns, out) : RowPrinters.tabs(columns, out);
        return out.untilReaderGoes(printer);
    }

    Optional<FormatKind> format() {
        return arguments.choice(Flags.FORMAT, FormatKind.class);
    }

    /** Applies {@code --write} and {@code --compression}. */
    Storage configure(Storage storage) {
        Map<String, String> options = writeOptions();
        options.remove(OneFile.FORMULAS);
        return StorageOptions.apply(storage, options);
    }

    private Map<String, String> writeOptions() {
        Map<String, String> options = arguments.pairs(Flags.WRITE);
        options.replaceAll(FileOptions::value);
        arguments
                .value(Flags.COMPRESSION)
                .ifPresent(codec -> options.put(Storage.COMPRESSION, codec.toLowerCase(Locale.ROOT)));
        return options;
    }

    private boolean isCsv() {
        return format().equals(Optional.of(FormatKind.CSV));
    }

    private boolean isOneFile() {
        return target != null && !target.endsWith("/") && OneFile.isNamedBy(new Path(null, null, target));
    }

    private void checkOneFile() {
        for (Flag flag : Flags.all(LAYOUTS, List.of(Flags.COMPRESSION))) {
            if (arguments.has(flag)) {
                throw new UsageException(flag + " is for a folder, and " + target + " names one file");
            }
        }
        if (format().isPresent() && !isCsv()) {
            throw Flags.FORMAT.refuse(arguments.value(Flags.FORMAT).orElseThrow(), target + " names one CSV file");
        }
    }
}
