package io.unskew.table.text;

import static io.unskew.table.TableFixture.CONF;
import static io.unskew.table.TableFixture.batch;
import static io.unskew.table.TableFixture.columns;
import static io.unskew.table.TableFixture.joined;
import static io.unskew.table.TableFixture.onlyFile;
import static io.unskew.table.TableFixture.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.table.DataFile;
import io.unskew.table.FormatKind;
import io.unskew.table.Storage;
import io.unskew.table.Table;
import io.unskew.table.TableFiles;
import io.unskew.table.TableFixture;
import io.unskew.table.TableScan;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CodecTest {
    private static final Schema NUMBERS = columns(Type.BIGINT);
    private static final List<String> ROWS =
            new Random(3).longs(20_000).mapToObj(Long::toString).toList();
    private static final byte[] TEXT = (String.join("\n", ROWS) + "\n").getBytes(StandardCharsets.UTF_8);

    private TableFixture tables;

    @BeforeEach
    void createFolder(@TempDir java.nio.file.Path folder) {
        tables = new TableFixture(folder);
    }

    @ParameterizedTest
    @EnumSource(names = {"GZIP", "BZIP2", "SNAPPY", "LZ4", "DEFLATE"})
    void hadoopReadsOurFilesAndWeReadHadoops(Codec codec) throws IOException {
        String name = "x" + codec.extension();
        CompressionCodec hadoop = new CompressionCodecFactory(CONF).getCodec(new Path(name));
        ByteArrayOutputStream theirs = new ByteArrayOutputStream();
        try (OutputStream out = hadoop.createOutputStream(theirs)) {
            out.write(TEXT);
        }
        Table ours = tables.write(
                NUMBERS,
                Storage.of(FormatKind.TEXT).with(Storage.COMPRESSION, codec.name()),
                batch(NUMBERS, ROWS.toArray(String[]::new)));

        assertThat(rows(tables.file(name, theirs.toByteArray()).table(name, NUMBERS)))
                .isEqualTo(ROWS);
        try (InputStream in = hadoop.createInputStream(Files.newInputStream(onlyFile(ours)))) {
            assertThat(in.readAllBytes()).isEqualTo(TEXT);
        }
    }

    @ParameterizedTest
    @EnumSource(names = "NONE", mode = EnumSource.Mode.EXCLUDE)
    void everyMemberIsReadAndAFileCutAnywhereElseIsNamed(Codec codec) throws IOException {
        String name = "x" + codec.extension();
        byte[] first = compress(codec, "1\n2\n");
        byte[] both = joined(first, compress(codec, "3\n"));

        assertThat(rows(tables.file(name, both).table(name, NUMBERS))).containsExactly("1", "2", "3");
        for (int length = 1; length < both.length; length++) {
            if (length != first.length) {
                Table cut = tables.file(name, Arrays.copyOf(both, length)).table(name, NUMBERS);
                assertThatThrownBy(() -> rows(cut), "cut at %d", length)
                        .isInstanceOf(UnskewException.class)
                        .hasMessageContaining(name);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"GZIP", "BZIP2", "ZSTD", "DEFLATE"})
    void aFlippedBitUnderAChecksumIsNamedOrHarmless(Codec codec) throws IOException {
        Random random = new Random(6);
        String name = "x" + codec.extension();
        List<String> expected = ROWS.subList(0, 40);
        byte[] whole = compress(codec, String.join("\n", expected));
        for (int round = 0; round < 150; round++) {
            byte[] damaged = whole.clone();
            int at = round < 20 ? round : random.nextInt(whole.length);
            damaged[at] = (byte) (damaged[at] ^ (1 << random.nextInt(Byte.SIZE)));
            Table table = tables.file(name, damaged).table(name, NUMBERS);
            try {
                assertThat(rows(table, round % 2 == 0 ? whole.length : whole.length / 2))
                        .as("byte %d", at)
                        .isEqualTo(expected);
            } catch (UnskewException e) {
                assertThat(e).hasMessageContaining(name);
            }
        }
    }

    @Test
    void bzip2GivesTheSameRowsAtAnySliceSizeAndNoticesALostEnd() throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new BZip2CompressorOutputStream(packed, 1)) {
            out.write(TEXT);
        }
        Table table = tables.file("x.bz2", joined(packed.toByteArray(), compress(Codec.BZIP2, "7\n")))
                .table("x.bz2", NUMBERS);

        for (int size : List.of(17_001, packed.size() / 2, packed.size(), packed.size() + 5)) {
            assertThat(rows(table, size))
                    .as("slices of %d", size)
                    .isEqualTo(Stream.concat(ROWS.stream(), Stream.of("7")).toList());
        }
        tables.file("x.bz2", Arrays.copyOf(packed.toByteArray(), packed.size() - 3));
        assertThatThrownBy(() -> rows(table, 100_000)).hasMessageContainingAll("x.bz2", "cut off");
    }

    @ParameterizedTest
    @EnumSource(names = {"GZIP", "BZIP2", "ZSTD"})
    void aCompressedFileWithNoExtensionIsKnownByItsFirstBytes(Codec codec) throws IOException {
        assertThat(rows(tables.file("x", compress(codec, "1\n2\n")).table("x", NUMBERS), 5))
                .containsExactly("1", "2");
    }

    @Test
    void rowsAreEstimatedFromTheStartOfACompressedFile() throws IOException {
        Table table = tables.file("x.gz", compress(Codec.GZIP, new String(TEXT, StandardCharsets.UTF_8).repeat(12)))
                .table("x.gz", NUMBERS);
        DataFile file = TableFiles.list(CONF, TableScan.all(table), _ -> {}).getFirst();

        assertThat(new TextFormat().estimateRows(CONF, file).orElseThrow()).isBetween(215_000L, 265_000L);
    }

    private static byte[] compress(Codec codec, String text) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = codec.compress(packed)) {
            out.write(text.getBytes(StandardCharsets.UTF_8));
        }
        return packed.toByteArray();
    }
}
