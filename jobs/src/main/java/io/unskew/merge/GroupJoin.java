package io.unskew.merge;

import io.unskew.commit.Rights;
import io.unskew.data.UnskewException;
import io.unskew.job.TaskSide;
import io.unskew.merge.MergeWork.Outcome;
import io.unskew.merge.MergeWork.Purpose;
import io.unskew.table.Concatenation;
import io.unskew.table.DataFile;
import io.unskew.table.FileSystems;
import java.io.Closeable;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Joins one group of files. It was planned from sizes, so its files may differ in layout. A pass joins those that match
 * the first and sorts the others for later passes: one file is written at a time, and none is opened more than twice.
 */
final class GroupJoin<P extends Concatenation.Piece> {
    private static final int COPY_STEP = 1 << 20;

    private final Concatenation<P> format;
    private final TaskSide task;
    private final Configuration conf;
    private final MergeWork work;
    private final List<DataFile> files;
    private final ExecutorService pool;
    private final List<Outcome> outcomes = new ArrayList<>();

    /** Files are joined only if their rights are equal too, so that no row becomes readable to more users. */
    private record Kind(String layout, @Nullable Rights rights) {
        String digest() {
            String text = rights == null
                    ? layout
                    : String.join(
                            "\n", layout, rights.owner(), rights.group(), Short.toString(rights.mode()), rights.acl());
            return UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8)).toString();
        }
    }

    /** @param piece null for an original that has changed since it was listed */
    private record Opened<P extends Concatenation.Piece>(
            int index, @Nullable P piece, Kind kind) implements Closeable {
        @Override
        public void close() throws IOException {
            if (piece != null) {
                piece.close();
            }
        }
    }

    GroupJoin(Concatenation<P> format, TaskSide task, MergeWork work, List<DataFile> files, ExecutorService pool) {
        this.format = format;
        this.task = task;
        this.conf = task.conf();
        this.work = work;
        this.files = files;
        this.pool = pool;
    }

    List<Outcome> join(List<Integer> group) throws IOException {
        Deque<List<Integer>> passes = new ArrayDeque<>(List.of(group));
        while (!passes.isEmpty()) {
            passes.addAll(pass(passes.remove()));
        }
        return outcomes;
    }

    private Collection<List<Integer>> pass(List<Integer> group) throws IOException {
        Map<String, List<Integer>> others = new LinkedHashMap<>();
        Iterator<Callable<Opened<P>>> openers = group.stream()
                .<Callable<Opened<P>>>map(index -> () -> open(index))
                .iterator();
        try (ReadAhead<Opened<P>> ahead = new ReadAhead<>(pool, openers);
                Output output = new Output()) {
            while (ahead.hasNext()) {
                Opened<P> next = ahead.next();
                if (next.piece() == null) {
                    continue;
                }
                if (output.accepts(next) && (others.isEmpty() || work.purpose() != Purpose.KEEP_ORDER)) {
                    output.add(next);
                } else {
                    next.close();
                    String pass = work.purpose() == Purpose.KEEP_ORDER
                            ? ""
                            : next.kind().digest();
                    others.computeIfAbsent(pass, _ -> new ArrayList<>()).add(next.index());
                }
                task.advance(files.get(next.index()).length());
                task.progress();
            }
            output.finish();
        }
        return others.values();
    }

    private Opened<P> open(int index) throws IOException {
        DataFile file = files.get(index);
        Opened<P> changed = new Opened<>(index, null, new Kind("", null));
        try {
            Rights rights = null;
            if (work.purpose() == Purpose.IN_PLACE) {
                FileStatus now = FileSystems.of(conf, file.path()).getFileStatus(file.path());
                if (now.getLen() != file.length() || now.getModificationTime() != file.modified()) {
                    return changed;
                }
                rights = Rights.of(conf, now);
            }
            P piece = format.open(conf, file);
            return new Opened<>(index, piece, new Kind(piece.layout(), rights));
        } catch (IOException e) {
            if (e instanceof FileNotFoundException
                    && work.purpose() == Purpose.IN_PLACE
                    && !FileSystems.of(conf, file.path()).exists(file.path())) {
                return changed;
            }
            throw FileSystems.unreadable(file.path(), e);
        }
    }

    /** The file that a pass writes. It is begun only when a second piece matches the first. */
    private final class Output implements Closeable {
        private final List<Integer> members = new ArrayList<>();
        private @Nullable Opened<P> first;
        private @Nullable Writing<P> writing;
        private long rows;

        private record Writing<P>(Path path, FSDataOutputStream stream, Concatenation.Joiner<P> joiner) {}

        boolean accepts(Opened<P> next) {
            return first == null || first.kind().equals(next.kind());
        }

        void add(Opened<P> next) throws IOException {
            members.add(next.index());
            if (first == null) {
                first = next;
                return;
            }
            try (next) {
                append(begin(first), next);
            }
        }

        private Writing<P> begin(Opened<P> head) throws IOException {
            if (writing == null) {
                P piece = Objects.requireNonNull(head.piece());
                Path path = staged(head);
                FSDataOutputStream stream = create(path);
                writing = new Writing<>(path, stream, format.join(conf, piece, stream, task.memory(), task::progress));
                append(writing, head);
            }
            return writing;
        }

        private void append(Writing<P> into, Opened<P> opened) throws IOException {
            try {
                rows += into.joiner().append(Objects.requireNonNull(opened.piece()));
            } catch (IOException e) {
                throw new UnskewException(
                        "cannot merge %s: %s"
                                .formatted(
                                        FileSystems.display(
                                                files.get(opened.index()).path()),
                                        e instanceof EOFException
                                                ? "the file is cut off. Restore it, or move it out of the table"
                                                : e.getMessage()),
                        e);
            }
        }

        void finish() throws IOException {
            if (first == null) {
                return;
            }
            DataFile joined = null;
            if (members.size() == 1 && work.purpose() == Purpose.COPY) {
                joined = copy(first);
                rows = format.rows(conf, joined);
            } else if (members.size() > 1) {
                Writing<P> done = begin(first);
                done.joiner().finish();
                writing = null;
                joined = verify(done.path(), first);
            }
            outcomes.add(new Outcome(members, first.kind().digest(), joined, rows));
        }

        private DataFile verify(Path path, Opened<P> head) throws IOException {
            DataFile model = files.get(head.index());
            DataFile joined = listed(path, model);
            task.progress();
            long found = format.rows(conf, joined);
            if (found != rows) {
                throw new UnskewException(
                        "%s and %d more files hold %d rows, but joined they read as %d. Nothing was changed"
                                .formatted(FileSystems.display(model.path()), members.size() - 1, rows, found));
            }
            Rights rights = head.kind().rights();
            if (rights != null) {
                try {
                    rights.giveTo(conf, path);
                } catch (IOException e) {
                    throw new UnskewException(
                            "%s belongs to %s:%s, and this user cannot give that to the merged file. Merge as %s, or as the superuser"
                                    .formatted(
                                            FileSystems.display(model.path()),
                                            rights.owner(),
                                            rights.group(),
                                            rights.owner()),
                            e);
                }
            }
            return joined;
        }

        @Override
        public void close() throws IOException {
            try (Closeable _ = first;
                    Closeable _ = writing == null ? null : writing.stream()) {
                writing = null;
            }
        }
    }

    private DataFile copy(Opened<P> lone) throws IOException {
        DataFile file = files.get(lone.index());
        Path path = staged(lone);
        try (FSDataInputStream in = FileSystems.of(conf, file.path()).open(file.path());
                OutputStream out = create(path)) {
            byte[] buffer = new byte[(int) Math.min(file.length(), COPY_STEP)];
            for (long left = file.length(); left > 0; left -= buffer.length) {
                int length = (int) Math.min(left, buffer.length);
                in.readFully(buffer, 0, length);
                out.write(buffer, 0, length);
                task.progress();
            }
        }
        return listed(path, file);
    }

    private DataFile listed(Path path, DataFile model) throws IOException {
        FileStatus status = FileSystems.of(conf, path).getFileStatus(path);
        return new DataFile(path, status.getLen(), status.getModificationTime(), model.storage(), model.partition());
    }

    private Path staged(Opened<P> head) {
        String stem = "merged-" + task.attempt().replace('.', '_') + "-" + head.index();
        return FileSystems.child(
                work.staging(), stem + Objects.requireNonNull(head.piece()).extension());
    }

    /** A file that will replace originals is on disk before they go. */
    private FSDataOutputStream create(Path path) throws IOException {
        FSDataOutputStream out = FileSystems.of(conf, path).create(path);
        if (work.purpose() != Purpose.IN_PLACE) {
            return out;
        }
        return new FSDataOutputStream(out, null) {
            private boolean closed;

            @Override
            public void close() throws IOException {
                if (!closed) {
                    closed = true;
                    try (FSDataOutputStream file = (FSDataOutputStream) getWrappedStream()) {
                        file.flush();
                        file.hsync();
                    }
                }
            }
        };
    }
}
