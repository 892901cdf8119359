package io.unskew.table.csv;

import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.data.Sink;
import io.unskew.data.Type;
import io.unskew.expr.Expr;
import io.unskew.table.BadRows;
import io.unskew.table.Concatenation;
import io.unskew.table.DataFile;
import io.unskew.table.Table;
import io.unskew.table.TableScan;
import io.unskew.table.text.Inference;
import io.unskew.table.text.LinePiece;
import io.unskew.table.text.TextFile;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;

/**
 * Joins CSV files that agree in codec, charset, separator, header and field count. Each file is parsed to count its
 * rows, which also finds a quote that is never closed and would swallow the rows of the next file.
 */
public final class CsvConcatenation implements Concatenation<LinePiece> {
    @Override
    public LinePiece open(Configuration conf, DataFile file) throws IOException {
        return LinePiece.open(conf, file, text -> {
            CsvLayout top = CsvLayout.of(text);
            // The bars make a line break at either end of the header count too.
            long headerLines = top.header().isEmpty()
                    ? 0
                    : top.linesAbove()
                            + ("|" + String.join("|", top.header()) + "|")
                                    .lines()
                                    .count();
            String layout = String.join(
                    "\0",
                    top.separator(),
                    Boolean.toString(top.spaced()),
                    Integer.toString(top.fieldCount()),
                    String.join("\0", top.header()));
            return new LinePiece.Shape(layout, headerLines, OptionalLong.of(count(conf, file, top)));
        });
    }

    @Override
    public Joiner<LinePiece> join(
            Configuration conf, LinePiece first, FSDataOutputStream out, long memory, Runnable progress)
            throws IOException {
        return first.join(out, progress);
    }

    @Override
    public long rows(Configuration conf, DataFile file) throws IOException {
        return count(conf, file, TextFile.peek(conf, file, CsvLayout::of));
    }

    /** Bad rows count too, since a merge keeps them. */
    private static long count(Configuration conf, DataFile file, CsvLayout top) throws IOException {
        List<String> names =
                top.header().isEmpty() ? Inference.unnamed(top.fieldCount()) : Inference.names(top.header());
        Schema strings = new Schema(
                names.stream().map(name -> new Field(name, Type.STRING)).toList());
        TableScan scan =
                new TableScan(Table.of("ALIAS", file.path(), strings, file.storage()), List.of(), Expr.Literal.TRUE);
        AtomicLong rows = new AtomicLong();
        BadRows counted = (_, _) -> {
            rows.incrementAndGet();
            return false;
        };
        try (CsvFormat format = new CsvFormat()) {
            format.read(conf, file.whole(), scan, counted, Sink.of(batch -> rows.addAndGet(batch.rows())));
        }
        return rows.get();
    }
}
