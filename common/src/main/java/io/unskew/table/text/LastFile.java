package io.unskew.table.text;

import io.unskew.table.DataFile;
import java.io.Closeable;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Keeps the file that was last read open, with its layout, since the next slice is often of the same file. */
public final class LastFile<L> implements Closeable {
    public record Open<L>(TextFile text, L layout) {}

    private final TextFile.Question<L> inspection;
    private @Nullable TextFile text;
    private @Nullable L layout;

    public LastFile(TextFile.Question<L> inspection) {
        this.inspection = inspection;
    }

    public Open<L> open(Configuration conf, DataFile file) throws IOException {
        if (text == null || layout == null || !text.file().equals(file)) {
            close();
            text = TextFile.open(conf, file);
            layout = inspection.ask(text);
        }
        return new Open<>(text, layout);
    }

    @Override
    public void close() throws IOException {
        try (TextFile _ = text) {
            text = null;
            layout = null;
        }
    }
}
