package io.unskew.cli;

import io.unskew.data.Batch;
import io.unskew.data.Sink;
import io.unskew.report.Printable;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/**
 * Standard output. Once its reader has gone, as {@code head} does, it drops what it is given, so that a script's later
 * statements still run. A terminal gets no control character from users' data.
 */
final class StandardOutput extends OutputStream {
    private final OutputStream out;
    private final boolean terminal;
    private final StatusLine status;
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();
    private boolean readerGone;

    StandardOutput(OutputStream out, boolean terminal, StatusLine status) {
        this.out = out;
        this.terminal = terminal;
        this.status = status;
    }

    boolean isTerminal() {
        return terminal;
    }

    boolean readerGone() {
        return readerGone;
    }

    /** Wraps a sink that prints here, so that no more rows are read for a reader that has gone. */
    Sink untilReaderGoes(Sink printer) {
        return new Sink() {
            @Override
            public void accept(Batch batch) {
                printer.accept(batch);
            }

            @Override
            public void finish() {
                printer.finish();
            }

            @Override
            public boolean wantsMore() {
                return !readerGone;
            }
        };
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int from, int length) throws IOException {
        if (!terminal) {
            send(bytes, from, length);
            return;
        }
        // Whole lines, so that no character is cut in two before it is looked at.
        for (int at = from; at < from + length; at++) {
            line.write(bytes[at]);
            if (bytes[at] == '\n') {
                sendLine();
            }
        }
    }

    @Override
    public void flush() throws IOException {
        if (!readerGone) {
            out.flush();
        }
    }

    /** Sends an unfinished line, and leaves the stream open. */
    @Override
    public void close() throws IOException {
        if (line.size() > 0) {
            sendLine();
        }
        flush();
    }

    private void sendLine() throws IOException {
        byte[] safe = Printable.lines(line.toString(StandardCharsets.UTF_8)).getBytes(StandardCharsets.UTF_8);
        line.reset();
        send(safe, 0, safe.length);
    }

    private void send(byte[] bytes, int from, int length) throws IOException {
        if (readerGone) {
            return;
        }
        status.clear();
        try {
            out.write(bytes, from, length);
        } catch (IOException e) {
            if (!String.valueOf(e.getMessage()).contains("Broken pipe")) {
                throw new IOException("standard output: " + e.getMessage());
            }
            readerGone = true;
        }
    }
}
