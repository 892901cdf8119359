package io.unskew.cli;

import io.unskew.catalog.Definitions;
import io.unskew.catalog.Locations;
import io.unskew.catalog.Sources;
import io.unskew.data.UnskewException;
import io.unskew.table.Destination;
import io.unskew.table.OneFile;
import io.unskew.table.Storage;
import io.unskew.table.Table;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.fs.Path;

/** Where {@code merge --output} writes. Files are not converted, so a table that stays must be like their own. */
final class MergeOutput {
    private MergeOutput() {}

    static Destination.Folder of(Session session, Output output, Table source) throws IOException {
        String target = Objects.requireNonNull(output.target());
        if (!target.endsWith("/") && OneFile.isNamedBy(new Path(null, null, target))) {
            throw Flags.OUTPUT.refuse(target, "merge writes a folder; unskew copy writes one file");
        }
        Sources sources = session.catalog().sources();
        Optional<String> declared = sources.declaredTarget(target);
        if (declared.isPresent()) {
            Destination.Folder folder = session.catalog().destination(declared.get(), output.mode(), Map.of());
            requireAlike(target, folder.table(), source);
            return folder;
        }
        Path location = Locations.resolve(session.conf(), target);
        Table table = new Table(
                location.getName(),
                location,
                source.columns(),
                source.partitionColumns(),
                source.storage(),
                false,
                source.skew(),
                0,
                null);
        boolean replacedWhole = output.mode() == Destination.Mode.OVERWRITE
                && source.partitionColumns().size() == 0;
        Optional<Table> stays = output.mode() == Destination.Mode.CREATE || replacedWhole
                ? Optional.empty()
                : sources.existing(location);
        stays.ifPresent(existing -> requireAlike(target, existing, source));
        return new Destination.Folder(
                table,
                output.mode(),
                List.of(),
                stays.isPresent() ? null : Definitions.ddl(table),
                location.equals(source.location()));
    }

    private static void requireAlike(String target, Table existing, Table source) {
        boolean typed = !existing.inferred() && !source.inferred();
        boolean alike = (typed
                        ? existing.columns().equals(source.columns())
                        : existing.columns().names().equals(source.columns().names()))
                && existing.partitionColumns()
                        .names()
                        .equals(source.partitionColumns().names())
                && Objects.equals(existing.skew(), source.skew())
                && existing.storage()
                        .with(Storage.COMPRESSION, "")
                        .equals(source.storage().with(Storage.COMPRESSION, ""));
        if (!alike) {
            throw new UnskewException(
                    "%s exists with other columns, partitions or format than %s, and merge converts nothing. Use unskew copy."
                            .formatted(target, source.name()));
        }
    }
}
