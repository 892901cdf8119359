package io.unskew.table;

import io.unskew.data.Batch;
import io.unskew.data.BytesColumn;
import io.unskew.data.Schema;
import io.unskew.data.Sink;
import io.unskew.data.ValuePrinter;
import io.unskew.table.text.RowDecoder;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Prints rows in columns. The first rows set the widths, so memory is bounded; a wider value later pushes its line out. */
public final class AlignedTable implements Sink {
    private static final int MEASURED_ROWS = 1000;
    private static final int MEASURED_CHARS = 4 << 20;
    /** One very long value does not widen every line. */
    private static final int MAX_WIDTH = 80;
    /** The ranges of East Asian scripts and emoji, which take two cells of a terminal. */
    private static final int[] WIDE = {
        0x1100, 0x115f, 0x2e80, 0xa4cf, 0xac00, 0xd7a3, 0xf900, 0xfaff, 0xfe30, 0xfe6f, 0xff00, 0xff60, 0xffe0, 0xffe6,
        0x1f300, 0x1faff, 0x20000, 0x3fffd
    };

    private final Schema columns;
    private final OutputStream out;
    private final int[] widths;
    private final List<List<String>> held = new ArrayList<>();
    private long heldChars;
    private boolean started;

    AlignedTable(Schema columns, OutputStream out) {
        this.columns = columns;
        this.out = out;
        widths = new int[columns.size()];
        hold(columns.names());
    }

    @Override
    public void accept(Batch batch) {
        List<BytesColumn> printed = IntStream.range(0, columns.size())
                .mapToObj(index -> ValuePrinter.of(columns.type(index)).print(batch.column(index), batch.rows()))
                .toList();
        for (int index = 0; index < batch.rows(); index++) {
            int row = index;
            hold(printed.stream()
                    .map(column -> column.isNull(row) ? "NULL" : column.stringAt(row))
                    .toList());
        }
        if (started || held.size() > MEASURED_ROWS || heldChars > MEASURED_CHARS) {
            finish();
        }
    }

    @Override
    public void finish() {
        StringBuilder text = new StringBuilder();
        for (List<String> cells : held) {
            line(cells, text);
            if (!started) {
                started = true;
                line(Arrays.stream(widths).mapToObj("-"::repeat).toList(), text);
            }
        }
        held.clear();
        try {
            out.write(text.toString().getBytes(StandardCharsets.UTF_8));
            out.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void hold(List<String> values) {
        List<String> cells = values.stream().map(RowDecoder::visible).toList();
        held.add(cells);
        for (int index = 0; !started && index < widths.length; index++) {
            widths[index] = Math.clamp(width(cells.get(index)), widths[index], MAX_WIDTH);
            heldChars += cells.get(index).length();
        }
    }

    private void line(List<String> cells, StringBuilder text) {
        for (int index = 0; index < widths.length; index++) {
            int padding = Math.max(0, widths[index] - width(cells.get(index)));
            boolean right = columns.type(index).isNumeric();
            text.repeat(' ', right ? padding : 0).append(cells.get(index));
            if (index < widths.length - 1) {
                text.repeat(' ', right ? 2 : padding + 2);
            }
        }
        text.append('\n');
    }

    /** Returns the columns that text takes on a terminal, where a Chinese character takes two. */
    public static int width(String text) {
        return text.codePoints()
                .map(next -> {
                    int place = Arrays.binarySearch(WIDE, next);
                    return Character.getType(next) == Character.NON_SPACING_MARK
                            ? 0
                            : place >= 0 || ~place % 2 == 1 ? 2 : 1;
                })
                .sum();
    }
}
