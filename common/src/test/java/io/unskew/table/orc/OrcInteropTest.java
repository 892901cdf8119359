package io.unskew.table.orc;

import static io.unskew.table.columnar.Samples.CONF;
import static io.unskew.table.columnar.Samples.column;
import static io.unskew.table.columnar.Samples.inspect;
import static io.unskew.table.columnar.Samples.join;
import static io.unskew.table.columnar.Samples.listed;
import static io.unskew.table.columnar.Samples.local;
import static io.unskew.table.columnar.Samples.newFile;
import static io.unskew.table.columnar.Samples.read;
import static io.unskew.table.columnar.Samples.schema;
import static io.unskew.table.columnar.Samples.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.table.DataFile;
import io.unskew.table.FormatKind;
import io.unskew.table.Storage;
import java.io.File;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.TimeZone;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.orc.storage.common.type.HiveDecimal;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.DecimalColumnVector;
import org.apache.orc.storage.ql.exec.vector.ListColumnVector;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.TimestampColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ORC library, as Hive sets it up, reads what we write, and we read what it writes. */
class OrcInteropTest {
    private static final Storage ORC = Storage.of(FormatKind.ORC);

    @TempDir
    File folder;

    private DataFile byLibrary(String type, int rows, Consumer<ColumnVector[]> fill) throws IOException {
        File file = newFile(folder);
        TypeDescription schema = TypeDescription.fromString(type);
        try (Writer writer = OrcFile.createWriter(
                new Path(file.toURI()), OrcFile.writerOptions(CONF).setSchema(schema))) {
            VectorizedRowBatch batch = schema.createRowBatch();
            fill.accept(batch.cols);
            batch.size = rows;
            writer.addRowBatch(batch);
        }
        return listed(file, ORC);
    }

    private static Reader open(DataFile file) throws IOException {
        return OrcFile.createReader(file.path(), OrcFile.readerOptions(CONF).convertToProlepticGregorian(true));
    }

    private static String libraryText(DataFile file) throws IOException {
        try (Reader reader = open(file);
                RecordReader rows = reader.rows()) {
            VectorizedRowBatch batch = reader.getSchema().createRowBatch();
            StringBuilder text = new StringBuilder();
            while (rows.nextBatch(batch)) {
                for (int row = 0; row < batch.size; row++) {
                    for (ColumnVector vector : batch.cols) {
                        if (vector instanceof TimestampColumnVector times) {
                            text.append(times.asScratchTimestamp(row));
                        } else {
                            vector.stringifyValue(text, row);
                        }
                        text.append('|');
                    }
                }
            }
            return text.toString();
        }
    }

    private static <T> T onMachineIn(String zone, Callable<T> work) throws Exception {
        TimeZone before = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone(zone));
        try {
            return work.call();
        } finally {
            TimeZone.setDefault(before);
        }
    }

    @Test
    void theLibraryReadsOursInAnyZone() throws Exception {
        Schema schema = schema(
                "a b",
                Type.decimal(10, 2),
                "wide",
                Type.decimal(30, 6),
                "fixed",
                Type.character(3),
                "day",
                Type.DATE,
                "time",
                Type.TIMESTAMP);
        List<Object> row = List.of(
                new BigDecimal("-1.50"),
                new BigDecimal("12345678901234567890.000001"),
                "é",
                LocalDate.of(1970, 1, 3),
                LocalDateTime.parse("1960-07-01T12:00:00.123456789"));
        DataFile ours = onMachineIn("Asia/Tokyo", () -> write(folder, FormatKind.ORC, schema, List.of(row)));
        assertThat(inspect(ours)).isEqualTo(schema);
        assertThat(onMachineIn("America/Chicago", () -> libraryText(ours)))
                .isEqualTo("-1.5|12345678901234567890.000001|\"é\"|2|1960-07-01 12:00:00.123456789|");
    }

    @Test
    void aTimestampIsWhatItsWriterSawAndAnInstantFollowsTheOption() throws Exception {
        DataFile file = onMachineIn(
                "America/New_York",
                () -> byLibrary(
                        "struct<wall:timestamp,instant:timestamp with local time zone,day:date>", 1, vectors -> {
                            ((TimestampColumnVector) vectors[0]).set(0, Timestamp.valueOf("2021-07-01 12:00:00.5"));
                            ((TimestampColumnVector) vectors[1]).set(0, Timestamp.valueOf("2021-07-01 12:00:00"));
                            ((LongColumnVector) vectors[2]).vector[0] = -719_164;
                        }));
        assertThat(onMachineIn(
                                "Asia/Kolkata",
                                () -> read(listed(local(file), ORC.with(Storage.TIME_ZONE, "Asia/Shanghai"))))
                        .getFirst())
                .hasToString("[2021-07-01T12:00:00.500, 2021-07-02T00:00, 0001-01-01]");
        assertThat(read(join(new OrcConcatenation(), folder, List.of(file, file))))
                .containsExactly(read(file).getFirst(), read(file).getFirst());
    }

    @Test
    void nestedColumnsAreSkippedByJobsAndKeptByJoins() throws IOException {
        DataFile file = byLibrary("struct<tags:array<string>,price:decimal(7,3)>", 2, vectors -> {
            ListColumnVector tags = (ListColumnVector) vectors[0];
            ((BytesColumnVector) tags.child).fill("t".getBytes(StandardCharsets.UTF_8));
            tags.lengths[0] = 2;
            tags.childCount = 2;
            ((DecimalColumnVector) vectors[1]).set(0, HiveDecimal.create("1.5"));
            ((DecimalColumnVector) vectors[1]).set(1, HiveDecimal.create("-20"));
        });
        assertThat(inspect(file)).hasToString("tags array<string>, price decimal(7,3)");
        assertThat(read(file)).isEqualTo(column(new BigDecimal("1.500"), new BigDecimal("-20.000")));
        DataFile joined = join(new OrcConcatenation(), folder, List.of(file, file, file));
        assertThat(libraryText(joined)).isEqualTo("[\"t\", \"t\"]|1.5|[]|-20|".repeat(3));
        try (Reader reader = open(joined)) {
            assertThat(reader.getStripes()).hasSize(1);
        }
    }

    @Test
    void aTransactionalFileIsRefusedByName() throws IOException {
        DataFile file = byLibrary(
                "struct<operation:int,originalTransaction:bigint,bucket:int,rowId:bigint,currentTransaction:bigint,row:struct<n:int>>",
                1,
                _ -> {});
        assertThatThrownBy(() -> inspect(file)).hasMessageContaining("transactional");
    }

    @Test
    void theSecondThatOrcWouldMisplaceIsRefused() throws IOException {
        Schema schema = schema("time", Type.TIMESTAMP);
        assertThatThrownBy(() ->
                        write(folder, FormatKind.ORC, schema, column(LocalDateTime.parse("1969-12-31T23:59:59.5"))))
                .hasMessageContaining("cannot hold 1969-12-31 23:59:59.5");
        List<List<Object>> near = Stream.of(
                        "1969-12-31T23:59:59",
                        "1969-12-31T23:59:59.000999",
                        "1969-12-31T23:59:58.999",
                        "1969-12-31T23:59:58.000000001",
                        "0001-01-01T00:00")
                .map(text -> List.<Object>of(LocalDateTime.parse(text)))
                .toList();
        assertThat(read(write(folder, FormatKind.ORC, schema, near))).isEqualTo(near);
    }
}
