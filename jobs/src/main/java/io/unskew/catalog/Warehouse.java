package io.unskew.catalog;

import io.unskew.data.UnskewException;
import io.unskew.sql.CreateTable;
import io.unskew.sql.TableName;
import io.unskew.table.FileSystems;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;

/**
 * Tables as folders with their {@code _table.sql}, laid out as Hive lays out its own: {@code DIR/table} and {@code
 * DIR/database.db/table}. No path is recorded for a table in its own folder, so the whole warehouse can be moved.
 */
final class Warehouse extends FolderStore {
    /** Marks a definition whose LOCATION counts, because the rows are not beside it. */
    private static final String LINK = "unskew.link";

    private static final String DATABASE_SUFFIX = ".db";

    private final Path root;

    Warehouse(Configuration conf, Path root) {
        super(conf);
        this.root = root;
    }

    /** Returns the definition in a folder, with the place where its rows are now. */
    static Optional<CreateTable> read(Configuration conf, Path folder) throws IOException {
        return Definitions.read(conf, folder)
                .map(table -> table.properties().containsKey(LINK) && table.location() != null
                        ? Redefine.properties(table, properties -> properties.remove(LINK))
                        : Redefine.location(table, folder.toString()));
    }

    @Override
    public List<String> databases() throws IOException {
        return Folders.visible(conf, root).stream()
                .filter(FileStatus::isDirectory)
                .map(status -> status.getPath().getName())
                .filter(name -> name.endsWith(DATABASE_SUFFIX))
                .map(name -> name.substring(0, name.length() - DATABASE_SUFFIX.length()))
                .toList();
    }

    @Override
    public void createDatabase(String name) throws IOException {
        Folders.create(conf, folder(name));
    }

    @Override
    public void dropDatabase(String name) throws IOException {
        Folders.deleteIfEmpty(conf, folder(name));
        if (FileSystems.of(conf, root).exists(folder(name))) {
            throw new UnskewException("database %s has no tables, but %s still holds files. Move them away first."
                    .formatted(name, Locations.display(folder(name))));
        }
    }

    @Override
    public List<String> tables(String database) throws IOException {
        FileSystem fs = FileSystems.of(conf, root);
        List<String> names = new ArrayList<>();
        if (fs.exists(folder(database))) {
            for (FileStatus status : fs.listStatus(folder(database))) {
                String name = status.getPath().getName();
                if (status.isDirectory()
                        && Catalog.isPlainName(name)
                        && fs.exists(new Path(status.getPath(), Definitions.FILE))) {
                    names.add(name);
                }
            }
        }
        return names;
    }

    @Override
    public Optional<CreateTable> find(TableName name) throws IOException {
        if (!Catalog.isPlainName(name.table()) || !Catalog.isPlainName(Objects.requireNonNull(name.database()))) {
            return Optional.empty();
        }
        return read(conf, folder(name)).map(table -> table.withName(name));
    }

    @Override
    public Optional<Path> defaultLocation(TableName name) {
        return Optional.of(folder(name));
    }

    @Override
    public void create(CreateTable table) throws IOException {
        Path location = location(table);
        if (manages(table) && Locations.contains(location, folder(table.name()).getParent())) {
            throw new UnskewException(
                    "dropping table %s would delete the warehouse, which lies in its LOCATION. Make it EXTERNAL."
                            .formatted(table.name().table()));
        }
        Definitions.write(conf, folder(table.name()), entry(table));
    }

    @Override
    public void alter(CreateTable table, CreateTable changed) throws IOException {
        Path from = folder(table.name());
        Path to = folder(changed.name());
        if (from.equals(to)) {
            create(changed);
        } else if (manages(table) && location(table).equals(from)) {
            FileUtil.rename(FileSystems.of(conf, root), from, to);
            create(Redefine.location(changed, to.toString()));
        } else {
            create(changed);
            forget(from);
        }
    }

    @Override
    public void drop(CreateTable table) throws IOException {
        if (manages(table)) {
            Folders.discard(conf, location(table));
        }
        forget(folder(table.name()));
    }

    @Override
    public String definitionFile(CreateTable table) throws IOException {
        return location(table).equals(folder(table.name())) ? entry(table) : super.definitionFile(table);
    }

    @Override
    public boolean manages(CreateTable table) {
        return !table.external();
    }

    private String entry(CreateTable table) {
        return Ddl.print(
                location(table).equals(folder(table.name()))
                        ? Redefine.location(table, null)
                        : Redefine.properties(table, properties -> properties.put(LINK, "true")));
    }

    private void forget(Path folder) throws IOException {
        FileSystems.of(conf, folder).delete(new Path(folder, Definitions.FILE), false);
        Folders.deleteIfEmpty(conf, folder);
    }

    private Path folder(String database) {
        return database.equals(Catalog.DEFAULT_DATABASE) ? root : Locations.below(root, database + DATABASE_SUFFIX);
    }

    private Path folder(TableName name) {
        return Locations.below(folder(Objects.requireNonNull(name.database())), name.table());
    }
}
