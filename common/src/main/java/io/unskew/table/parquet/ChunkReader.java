package io.unskew.table.parquet;

import static java.util.Objects.requireNonNull;

import io.unskew.data.Batch;
import io.unskew.data.Bytes;
import io.unskew.data.BytesColumn;
import io.unskew.data.Column;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.table.columnar.Reading;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.zip.CRC32;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/**
 * Reads one column of one row group, a page at a time. An entry is one position in the levels: a row of a plain column,
 * null or not. No read crosses a page, so strings are never copied.
 */
final class ChunkReader {
    static final String WRONG_ROWS = "a column chunk does not have its row group's count of rows";

    /** Below this, a page's size is not checked against its chunk's, which some writers get wrong. */
    private static final int TRUSTED_PAGE = 1 << 24;
    /** Bounds the bytes that a batch stands for when its rows repeat one long dictionary value. */
    private static final int MAX_EXPANDED = 8 * Batch.BYTES;

    private static final byte[] NO_BYTES = new byte[Long.BYTES];

    private final Leaf leaf;
    private final ColumnMetaData chunk;
    private final ChunkInput input;
    private final Scratch scratch;
    private @Nullable Column dictionary;
    private int batchLimit = Batch.ROWS;
    private long chunkLeft;
    private int pageLeft;
    private byte[] page = NO_BYTES;
    private RunDecoder repetitions = new RunDecoder(NO_BYTES, 0, 0, 0);
    private RunDecoder definitions = repetitions;
    private @Nullable ValueDecoder values;
    private Reading.Step<ValueDecoder> startValues = () -> {
        throw new IllegalStateException("no page has been read");
    };

    /** Arrays that the readers of one file take turns with. */
    static final class Scratch {
        final int[] levels = new int[Batch.ROWS];
        final int[] ids = new int[Batch.ROWS];
    }

    ChunkReader(Leaf leaf, ColumnMetaData chunk, ChunkInput input, Scratch scratch) {
        this.leaf = leaf;
        this.chunk = chunk;
        this.input = input;
        this.scratch = scratch;
        chunkLeft = chunk.getNum_values();
    }

    /** Returns how many entries the next read may take: at most a batch, and none only at the end of the chunk. */
    int available() throws IOException {
        while (pageLeft == 0 && chunkLeft > 0) {
            readPage();
        }
        return Math.min(pageLeft, batchLimit);
    }

    /** Reads rows of a column that is not nested. */
    Column read(int rows) throws IOException {
        pageLeft -= rows;
        if (leaf.maxDefinition() == 0 || definitions.skipIfAll(1, rows)) {
            return readValues(rows);
        }
        int[] positions = scratch.levels;
        definitions.read(positions, rows);
        boolean[] nulls = new boolean[rows];
        int present = toPositions(positions, nulls);
        if (present == 0) {
            return Column.allNull(leaf.physical().holder(), rows);
        }
        Column dense = readValues(present);
        return present == rows ? dense : dense.gather(positions, rows).withNulls(nulls);
    }

    /** Replaces each level by the position of its row's value, or of any value for a null. Returns the values' count. */
    private static int toPositions(int[] levels, boolean[] nulls) {
        int present = 0;
        for (int row = 0; row < nulls.length; row++) {
            int defined = levels[row];
            nulls[row] = defined == 0;
            levels[row] = present & -defined;
            present += defined;
        }
        return present;
    }

    /** Reads the levels of entries of any column, and returns how many of them have a value. */
    int readLevels(int[] repetition, int[] definition, int entries) {
        pageLeft -= entries;
        if (leaf.maxRepetition() > 0) {
            repetitions.read(repetition, entries);
        }
        if (leaf.maxDefinition() == 0) {
            return entries;
        }
        definitions.read(definition, entries);
        int present = 0;
        for (int i = 0; i < entries; i++) {
            present += definition[i] == leaf.maxDefinition() ? 1 : 0;
        }
        return present;
    }

    Column readValues(int count) throws IOException {
        if (count == 0) {
            return Column.allNull(leaf.physical().holder(), 0);
        }
        // A page of nulls may have no bytes for values at all, so the decoder waits for the first value.
        if (values == null) {
            values = startValues.run();
        }
        return values.read(count);
    }

    private void readPage() throws IOException {
        PageHeader header = Util.readPageHeader(input);
        int length = header.getCompressed_page_size();
        int size = header.getUncompressed_page_size();
        if (size < 0 || size > Math.max(TRUSTED_PAGE, chunk.getTotal_uncompressed_size())) {
            throw new IOException("a page is larger than its column chunk");
        }
        int from = input.take(length);
        if (header.isSetCrc()) {
            CRC32 crc = new CRC32();
            crc.update(input.window(), from, length);
            if ((int) crc.getValue() != header.getCrc()) {
                throw new IOException("a page of column " + String.join(".", leaf.path()) + " fails its checksum");
            }
        }
        CompressionCodec chunkCodec = requireNonNull(chunk.getCodec());
        switch (requireNonNull(header.getType())) {
            case DICTIONARY_PAGE -> {
                decompress(chunkCodec, from, length, size);
                keepDictionary(
                        new PlainDecoder(leaf, page, 0, size),
                        requireNonNull(header.getDictionary_page_header()).getNum_values());
            }
            case DATA_PAGE -> {
                DataPageHeader data = requireNonNull(header.getData_page_header());
                decompress(chunkCodec, from, length, size);
                int at = 0;
                if (leaf.maxRepetition() > 0) {
                    int end = levelsEnd(data.getRepetition_level_encoding(), at);
                    repetitions = new RunDecoder(page, at + Integer.BYTES, end, RunDecoder.width(leaf.maxRepetition()));
                    at = end;
                }
                if (leaf.maxDefinition() > 0) {
                    int end = levelsEnd(data.getDefinition_level_encoding(), at);
                    definitions = new RunDecoder(page, at + Integer.BYTES, end, RunDecoder.width(leaf.maxDefinition()));
                    at = end;
                }
                startPage(requireNonNull(data.getEncoding()), data.getNum_values(), at, size);
            }
            case DATA_PAGE_V2 -> {
                DataPageHeaderV2 data = requireNonNull(header.getData_page_header_v2());
                int split = data.getRepetition_levels_byte_length();
                int levelBytes = split + data.getDefinition_levels_byte_length();
                Objects.checkFromToIndex(split, levelBytes, length);
                byte[] levels = Arrays.copyOfRange(input.window(), from, from + levelBytes + Long.BYTES);
                repetitions = new RunDecoder(levels, 0, split, RunDecoder.width(leaf.maxRepetition()));
                definitions = new RunDecoder(levels, split, levelBytes, RunDecoder.width(leaf.maxDefinition()));
                CompressionCodec codec = data.isIs_compressed() ? chunkCodec : CompressionCodec.UNCOMPRESSED;
                decompress(codec, from + levelBytes, length - levelBytes, size - levelBytes);
                startPage(requireNonNull(data.getEncoding()), data.getNum_values(), 0, size - levelBytes);
            }
            case INDEX_PAGE -> {}
        }
    }

    private void decompress(CompressionCodec codec, int from, int length, int size) throws IOException {
        // Columns that have been handed on point into a page of strings, so only a page of numbers is used again.
        if (leaf.physical().holder().layout() == Type.Layout.BYTES || page.length - Long.BYTES < size) {
            page = new byte[size + Long.BYTES];
        }
        PageCodecs.decompress(codec, input.window(), from, length, page, size);
    }

    private void keepDictionary(PlainDecoder plain, int count) {
        dictionary = plain.read(count);
        if (dictionary instanceof BytesColumn strings) {
            int longest = 1;
            for (int id = 0; id < count; id++) {
                longest = Math.max(longest, strings.length(id));
            }
            batchLimit = Math.clamp(MAX_EXPANDED / longest, 1, Batch.ROWS);
        }
    }

    private int levelsEnd(@Nullable Encoding encoding, int at) {
        if (encoding != Encoding.RLE) {
            throw new UnskewException(
                    "levels in the retired encoding %s are not supported. Rewrite the file.".formatted(encoding));
        }
        return at + Integer.BYTES + Bytes.getInt(page, at);
    }

    private void startPage(Encoding encoding, int entries, int from, int to) throws IOException {
        if (entries < 0 || entries > chunkLeft) {
            throw new IOException("a page has more values than its column chunk");
        }
        chunkLeft -= entries;
        pageLeft = entries;
        values = null;
        startValues = () -> switch (encoding) {
            case PLAIN -> new PlainDecoder(leaf, page, from, to);
            case PLAIN_DICTIONARY, RLE_DICTIONARY -> {
                Column known = requireNonNull(dictionary, "a page needs a dictionary that its chunk lacks");
                RunDecoder ids = new RunDecoder(page, from + 1, to, page[from]);
                yield count -> {
                    ids.read(scratch.ids, count);
                    return known.gather(scratch.ids, count);
                };
            }
            default -> new LibraryDecoder(leaf, encoding.name(), entries, ByteBuffer.wrap(page, from, to - from));
        };
    }
}
