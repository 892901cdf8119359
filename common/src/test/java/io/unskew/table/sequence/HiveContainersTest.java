package io.unskew.table.sequence;

import static io.unskew.data.Type.BIGINT;
import static io.unskew.data.Type.BINARY;
import static io.unskew.data.Type.BOOLEAN;
import static io.unskew.data.Type.DATE;
import static io.unskew.data.Type.DOUBLE;
import static io.unskew.data.Type.FLOAT;
import static io.unskew.data.Type.INT;
import static io.unskew.data.Type.SMALLINT;
import static io.unskew.data.Type.STRING;
import static io.unskew.data.Type.TIMESTAMP;
import static io.unskew.data.Type.TINYINT;
import static io.unskew.data.Type.character;
import static io.unskew.data.Type.decimal;
import static io.unskew.table.TableFixture.CONF;
import static io.unskew.table.TableFixture.columns;
import static io.unskew.table.TableFixture.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.unskew.data.Schema;
import io.unskew.data.UnskewException;
import io.unskew.table.Table;
import io.unskew.table.TableFixture;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Hive 4.2.1's own writers and SerDes made the three {@code hive-*} resources, each of {@link #ROWS} over and over. */
class HiveContainersTest {
    private static final Schema COLUMNS = columns(
            INT,
            BIGINT,
            TINYINT,
            SMALLINT,
            BOOLEAN,
            FLOAT,
            DOUBLE,
            decimal(25, 3),
            STRING,
            DATE,
            TIMESTAMP,
            BINARY,
            character(3));
    private static final List<String> ROWS = List.of(
            "-300|9007199254740993|-5|1234|true|1.5|-0.25|-12345678901234567890.500|héllo|1900-01-01|1901-02-03 04:05:06.00012|AAH/|a  ",
            String.join("|", Collections.nCopies(COLUMNS.size(), "NULL")),
            "49|0|0|0|false|0.0|1.0E300|100.000||2026-03-01|2026-03-01 12:00:00|QQ==|abc",
            "1|1|1|1|true|1.0|1.0|0.001|x|1970-01-01|2100-01-01 00:00:00.123456789|Qg==|z  ");

    private TableFixture tables;

    @BeforeEach
    void createFolder(@TempDir java.nio.file.Path folder) {
        tables = new TableFixture(folder);
    }

    @ParameterizedTest
    @CsvSource({"hive-text.rc, 15", "hive-binary.rc, 24", "hive-snappy.seq, 15"})
    void filesThatHiveWroteGiveTheirRowsAtAnySliceSize(String name, int repeats) throws IOException {
        Table table = tables.file("x", resource(name)).table("x", COLUMNS);

        for (int size : List.of(19, 1000, 100_000)) {
            assertThat(rows(table, size))
                    .isEqualTo(Collections.nCopies(repeats, ROWS).stream()
                            .flatMap(List::stream)
                            .toList());
        }
        tables.file("x", Arrays.copyOf(resource(name), resource(name).length - 25));
        assertThatThrownBy(() -> rows(table)).hasMessageContaining("cut off");
    }

    @ParameterizedTest
    @ValueSource(strings = {"hive-text.rc", "hive-binary.rc", "hive-snappy.seq"})
    void damageThatIsNoticedNamesTheFile(String name) throws IOException {
        Random random = new Random(7);
        Table table = tables.file(name, resource(name)).table(name, COLUMNS);
        List<UnskewException> errors = new ArrayList<>();
        for (int round = 0; round < 400; round++) {
            byte[] damaged = resource(name);
            damaged[random.nextInt(Math.min(damaged.length, 600))] = (byte) random.nextInt();
            tables.file(name, damaged);
            try {
                rows(table);
            } catch (UnskewException e) {
                errors.add(e);
            }
        }

        assertThat(errors)
                .hasSizeGreaterThan(50)
                .allSatisfy(error -> assertThat(error).hasMessageContaining(name));
    }

    @Test
    void textIsInferredButBinaryValuesNeedTheirTypes() throws IOException {
        tables.file("text", resource("hive-text.rc"))
                .file("binary", resource("hive-binary.rc"))
                .file("seq", resource("hive-snappy.seq"));

        assertThat(tables.inferred("text").columns())
                .isEqualTo(tables.inferred("seq").columns())
                .asString()
                .startsWith("_c0 bigint");
        assertThatThrownBy(() -> tables.inferred("binary")).hasMessageContaining("--schema");
        assertThatThrownBy(() -> rows(tables.table("binary", columns(DOUBLE)))).hasMessageContaining("is not a double");
    }

    @ParameterizedTest
    @CsvSource({
        "NONE, .gz, 3000",
        "RECORD, .gz, 300",
        "RECORD, .bz2, 9",
        "BLOCK, .deflate, 3000",
        "BLOCK, .lz4, 3000",
        "BLOCK, .bz2, 300"
    })
    void sequenceFilesThatHadoopWroteGiveTheirRowsAtAnySliceSize(
            SequenceFile.CompressionType how, String codec, int count) throws IOException {
        Configuration conf = new Configuration(CONF);
        conf.setInt("io.seqfile.compress.blocksize", 2000);
        List<String> expected =
                IntStream.range(0, count).mapToObj(n -> n + "|line\nbreak").toList();
        try (SequenceFile.Writer writer = SequenceFile.createWriter(
                conf,
                SequenceFile.Writer.file(tables.path("x")),
                SequenceFile.Writer.keyClass(BytesWritable.class),
                SequenceFile.Writer.valueClass(Text.class),
                SequenceFile.Writer.syncInterval(500),
                SequenceFile.Writer.compression(
                        how, new CompressionCodecFactory(conf).getCodec(new Path("x" + codec))))) {
            for (String row : expected) {
                writer.append(new BytesWritable(), new Text(row.replace('|', '\1')));
            }
        }

        assertThat(rows(tables.inferred("x"))).isEqualTo(expected);
        assertThat(rows(tables.inferred("x"), 777)).isEqualTo(expected);
    }

    private static byte[] resource(String name) throws IOException {
        try (InputStream in = HiveContainersTest.class.getResourceAsStream(name)) {
            return in.readAllBytes();
        }
    }
}
