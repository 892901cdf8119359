package io.unskew.merge;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;

/** Opens a few files ahead of the one being copied, since a small file costs more to open than to read. */
final class ReadAhead<T extends Closeable> implements Closeable {
    static final int FILES = 8;

    private final ExecutorService pool;
    private final Iterator<Callable<T>> waiting;
    private final Deque<Future<T>> opening = new ArrayDeque<>();

    ReadAhead(ExecutorService pool, Iterator<Callable<T>> openers) {
        this.pool = pool;
        this.waiting = openers;
    }

    boolean hasNext() {
        return !opening.isEmpty() || waiting.hasNext();
    }

    /** The caller closes what it gets. */
    T next() throws IOException {
        while (opening.size() < FILES && waiting.hasNext()) {
            opening.add(pool.submit(waiting.next()));
        }
        try {
            return opening.remove().get();
        } catch (ExecutionException e) {
            switch (e.getCause()) {
                case IOException failure -> throw failure;
                case RuntimeException failure -> throw failure;
                case Error failure -> throw failure;
                case null, default -> throw new IOException(e);
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    @Override
    public void close() {
        while (!opening.isEmpty()) {
            try {
                opening.remove().get().close();
            } catch (ExecutionException | IOException _) {
                // Files are left over only after a failure, which is the one to report.
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
