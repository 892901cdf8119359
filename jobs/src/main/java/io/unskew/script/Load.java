package io.unskew.script;

import io.unskew.catalog.Locations;
import io.unskew.commit.Commit;
import io.unskew.data.UnskewException;
import io.unskew.sql.HiveParser.LoadContext;
import io.unskew.sql.Syntax;
import io.unskew.table.DataFile;
import io.unskew.table.Destination;
import io.unskew.table.FormatKind;
import io.unskew.table.PartitionNames;
import io.unskew.table.Signatures;
import io.unskew.table.Table;
import io.unskew.table.WrittenFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;

/**
 * LOAD DATA. The files are copied and committed like a job's, and without LOCAL the originals are removed only after
 * that, so a failure at any point loses nothing.
 */
record Load(Pass pass, LoadContext node) {
    /** @param afterWrites whether an earlier statement may be what makes the files */
    void run(boolean afterWrites) throws IOException {
        String name = Pass.name(node.tableName());
        Destination.Mode mode = node.OVERWRITE() != null ? Destination.Mode.OVERWRITE : Destination.Mode.APPEND;
        Destination.Folder target = pass.catalog().destination(name, mode, pass.fixed(node.partition()));
        Table table = target.table();
        if (target.fixed().size() < table.partitionColumns().size()) {
            throw new UnskewException("LOAD DATA needs a value for every partition column of %s: (%s)."
                    .formatted(name, String.join(", ", table.partitionColumns().names())));
        }
        Table.Skew skew = table.skew();
        if (skew != null && skew.directories()) {
            throw new UnskewException(
                    "%s is STORED AS DIRECTORIES, so its rows must be sorted into folders. Use INSERT."
                            .formatted(name));
        }
        if (!pass.runs() && afterWrites) {
            return;
        }
        Configuration conf = pass.driver().cluster().conf();
        List<FileStatus> files = files(conf, table);
        if (!pass.runs()) {
            return;
        }
        String folder = PartitionNames.folder(table.partitionColumns().names(), target.fixed());
        try (Commit commit = pass.driver().cluster().closing(Commit.begin(conf, target))) {
            List<WrittenFile> copies = new ArrayList<>();
            for (FileStatus file : files) {
                if (file.getLen() > 0) {
                    Path copy = new Path(commit.staging(), copies.size() + extension(file.getPath()));
                    FileUtil.copy(
                            file.getPath().getFileSystem(conf),
                            file,
                            copy.getFileSystem(conf),
                            copy,
                            false,
                            false,
                            conf);
                    copies.add(new WrittenFile(copy, folder, 0, file.getLen()));
                }
            }
            commit.publish(copies, List.of());
        }
        pass.catalog().written(target, List.of(folder));
        for (FileStatus file : node.LOCAL() == null ? files : List.<FileStatus>of()) {
            file.getPath().getFileSystem(conf).delete(file.getPath(), false);
        }
    }

    /** LOCAL means the client's disk, whatever the default file system is. */
    static Path path(Configuration conf, String text, boolean local) throws IOException {
        return local && !text.isEmpty() && !Locations.isUri(text)
                ? FileSystem.getLocal(conf).makeQualified(new Path(null, null, text))
                : Locations.resolve(conf, text);
    }

    /** A text file's codec is known by its extension. */
    private static String extension(Path file) {
        int dot = file.getName().lastIndexOf('.');
        return dot >= 0 && file.getName().substring(dot).matches("\\.\\w+")
                ? file.getName().substring(dot)
                : "";
    }

    private List<FileStatus> files(Configuration conf, Table table) throws IOException {
        Path source = path(conf, Syntax.string(node.string()), node.LOCAL() != null);
        FileSystem fs = source.getFileSystem(conf);
        FileStatus[] matches = fs.exists(source) ? new FileStatus[] {fs.getFileStatus(source)} : fs.globStatus(source);
        if (matches == null || matches.length == 0) {
            throw new UnskewException("there is no file at %s to load.".formatted(Locations.display(source)));
        }
        List<FileStatus> files = new ArrayList<>();
        for (FileStatus match : matches) {
            for (FileStatus file : match.isDirectory() ? fs.listStatus(match.getPath()) : new FileStatus[] {match}) {
                if (file.getPath().equals(source) || !file.getPath().getName().matches("(?s)[._].*")) {
                    check(conf, file, table);
                    files.add(file);
                }
            }
        }
        if (files.isEmpty()) {
            throw new UnskewException("%s holds no file to load.".formatted(Locations.display(source)));
        }
        files.sort(Comparator.comparing(FileStatus::getPath));
        return files;
    }

    private void check(Configuration conf, FileStatus file, Table table) {
        String shown = Locations.display(file.getPath());
        if (file.isDirectory()) {
            throw new UnskewException(
                    "%s is a folder inside the one to load. Load each folder by itself.".formatted(shown));
        }
        if (node.LOCAL() == null && Locations.contains(table.location(), file.getPath())) {
            throw new UnskewException("%s is already in table %s.".formatted(shown, table.name()));
        }
        FormatKind wanted = table.storage().format() == FormatKind.CSV
                ? FormatKind.TEXT
                : table.storage().format();
        FormatKind found = file.getLen() == 0
                ? wanted
                : Signatures.of(conf, new DataFile(file.getPath(), file.getLen(), 0, table.storage(), List.of()))
                        .orElse(FormatKind.TEXT);
        if (found != wanted) {
            throw new UnskewException(
                    "%s is %s, but table %s is stored as %s. Load it into a table of its own format, and INSERT from there."
                            .formatted(
                                    shown, found, table.name(), table.storage().format()));
        }
    }
}
