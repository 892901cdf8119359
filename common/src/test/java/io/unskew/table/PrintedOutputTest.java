package io.unskew.table;

import static io.unskew.data.Type.INT;
import static io.unskew.data.Type.STRING;
import static io.unskew.table.TableFixture.CONF;
import static io.unskew.table.TableFixture.batch;
import static io.unskew.table.TableFixture.columns;
import static io.unskew.table.TableFixture.options;
import static io.unskew.table.TableFixture.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.unskew.data.Batch;
import io.unskew.data.Schema;
import io.unskew.data.Sink;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Map;
import java.util.function.Function;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PrintedOutputTest {
    private static final Schema COLUMNS = columns(STRING, INT);

    @TempDir
    java.nio.file.Path folder;

    @Test
    void tabsEscapeWhatWouldBreakALine() {
        assertThat(print(out -> RowPrinters.tabs(COLUMNS, out), "x\ty\r\n\\N|1", "NULL|NULL", "|2"))
                .isEqualTo("a\tb\nx\\ty\\r\\n\\\\N\t1\n\\N\t\\N\n\t2\n");
        assertThat(print(out -> RowPrinters.tabs(COLUMNS, out))).isEqualTo("a\tb\n");
    }

    @Test
    void csvOnStandardOutputKeepsEveryValueExact() {
        assertThat(print(out -> RowPrinters.csv(COLUMNS, out), "=1,\"|NULL", "|2"))
                .isEqualTo("a,b\n\"=1,\"\"\",\n\"\",2\n");
    }

    @Test
    void aTerminalGetsAlignedColumnsAndNoControlCharacter() {
        assertThat(print(out -> RowPrinters.aligned(COLUMNS, out), "東京|1", "\33[2J|NULL"))
                .isEqualTo("""
                a           b
                -------  ----
                東京        1
                \\033[2J  NULL
                """);
    }

    @Test
    void oneFileGuardsFormulasAndCountsThem() throws IOException {
        Batch rows = batch(COLUMNS, "=1+1|-1", "@a,b|2", " +cmd|3", "-2+3|4", "-2.5|5");

        assertThat(save("r.csv", Destination.Mode.CREATE, rows)).isEqualTo(4);
        assertThat(folder.resolve("r.csv")).hasContent("a,b\n'=1+1,-1\n\"'@a,b\",2\n' +cmd,3\n'-2+3,4\n-2.5,5\n");
        assertThat(save("r.tsv", Destination.Mode.CREATE, rows.slice(0, 1), "formulas=keep"))
                .isZero();
        assertThat(folder.resolve("r.tsv")).hasContent("a\tb\n=1+1\t-1\n");
    }

    @Test
    void oneFileIsReplacedWholeOrNotAtAll() throws IOException {
        java.nio.file.Path file = Files.writeString(folder.resolve("r.csv"), "old");

        assertThatThrownBy(() -> save("r.csv", Destination.Mode.CREATE, batch(COLUMNS)))
                .hasMessageContaining("already exists");
        try (OneFile abandoned =
                new OneFile(CONF, new Path(file.toUri()), COLUMNS, Map.of(), Destination.Mode.OVERWRITE)) {
            abandoned.accept(batch(COLUMNS, "x|1"));
        }
        assertThat(file).hasContent("old");
        assertThat(folder.toFile().list()).containsExactly("r.csv");
        save("r.csv", Destination.Mode.OVERWRITE, batch(COLUMNS));
        assertThat(file).hasContent("a,b\n");
    }

    private long save(String name, Destination.Mode mode, Batch rows, String... options) throws IOException {
        try (OneFile file =
                new OneFile(CONF, new Path(folder.resolve(name).toUri()), COLUMNS, options(options), mode)) {
            file.accept(rows);
            file.finish();
            return file.guardedCells();
        }
    }

    private static String print(Function<OutputStream, Sink> printer, String... rows) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Sink sink = printer.apply(out);
        sink.accept(batch(COLUMNS, rows));
        sink.finish();
        return out.toString(StandardCharsets.UTF_8);
    }
}
