package io.unskew.table.parquet;

import io.unskew.data.BytesColumn;
import io.unskew.data.Column;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;

/**
 * Builds one column of one row group as compressed pages. Beside those it holds one open page and a dictionary. The
 * pages are of the first version, which every reader knows.
 */
final class ChunkWriter {
    private final Leaf leaf;
    private final PagePacker packer;
    private final int pageBytes;
    private final int pageEntries;
    private final PageBuffer plain = new PageBuffer();
    private final PageDictionary dictionary;
    private final ChunkBounds bounds;
    private final List<PagePacker.Page> pages = new ArrayList<>();
    private final Set<Encoding> encodings = EnumSet.of(Encoding.RLE);
    private boolean dictionaryPays;
    private int[] repetitions = {};
    private int[] definitions = {};
    private int entries;
    private int values;
    private long chunkEntries;
    private long chunkValues;
    private long packedBytes;

    /** @param memory for the open page and the dictionary */
    ChunkWriter(Leaf leaf, PagePacker packer, long memory) {
        this.leaf = leaf;
        this.packer = packer;
        // A buffer that doubles may be twice its content. Pages of this size stay in the processor's cache.
        pageBytes = Math.clamp(memory / 8, 1 << 9, 1 << 18);
        pageEntries = pageBytes / Long.BYTES;
        dictionary = new PageDictionary(leaf.width(), Math.clamp(memory / 4, 1 << 9, 1 << 21));
        dictionaryPays = leaf.physical() != Leaf.Physical.BOOLEAN;
        bounds = new ChunkBounds(leaf);
    }

    /** The bytes of the finished pages. */
    long packedBytes() {
        return packedBytes;
    }

    /** Adds rows of an optional column that is not nested. */
    void write(Column column, int rows) throws IOException {
        for (int from = 0, to; from < rows; from = to) {
            endPageIfFull();
            to = fit(column, from, rows);
            int count = to - from;
            definitions = withRoom(definitions, count);
            boolean[] nulls = column.nulls();
            if (nulls == null) {
                Arrays.fill(definitions, entries, entries + count, 1);
                add(count, column, from, to);
            } else {
                int[] picked = packer.ints(count);
                int present = define(nulls, from, to, picked);
                add(count, column.withNulls(null).gather(picked, present), 0, present);
            }
        }
    }

    /** Returns the end of the rows that fill the open page, of which there is at least one. */
    private int fit(Column column, int from, int rows) {
        int to = Math.min(rows, from + pageEntries - entries);
        if (column instanceof BytesColumn strings) {
            int room = pageBytes - plain.size();
            for (int row = from; row < to; row++) {
                room -= strings.length(row);
                if (room <= 0) {
                    return row + 1;
                }
            }
        }
        return to;
    }

    private int define(boolean[] nulls, int from, int to, int[] picked) {
        int present = 0;
        for (int row = from; row < to; row++) {
            int defined = nulls[row] ? 0 : 1;
            definitions[entries + row - from] = defined;
            picked[present] = row;
            present += defined;
        }
        return present;
    }

    /** Adds entries of any column, as {@link ChunkReader#readLevels} gives them. A page ends only where a row does. */
    void write(int[] repetition, int[] definition, int count, Column present, int presentCount) throws IOException {
        if (leaf.maxRepetition() == 0 || repetition[0] == 0) {
            endPageIfFull();
        }
        if (leaf.maxRepetition() > 0) {
            repetitions = withRoom(repetitions, count);
            System.arraycopy(repetition, 0, repetitions, entries, count);
        }
        definitions = withRoom(definitions, count);
        System.arraycopy(definition, 0, definitions, entries, count);
        add(count, present, 0, presentCount);
    }

    private int[] withRoom(int[] levels, int more) {
        return entries + more <= levels.length
                ? levels
                : Arrays.copyOf(levels, Math.max(entries + more, 2 * levels.length));
    }

    private void add(int count, Column present, int from, int to) {
        plain.addPlain(leaf, present, from, to);
        bounds.add(present, from, to);
        entries += count;
        values += to - from;
    }

    private void endPageIfFull() throws IOException {
        if (entries >= pageEntries || plain.size() >= pageBytes) {
            endPage();
        }
    }

    private void endPage() throws IOException {
        PageBuffer body = packer.newBody();
        if (leaf.maxRepetition() > 0) {
            body.addLevels(repetitions, entries, leaf.maxRepetition());
        }
        if (leaf.maxDefinition() > 0) {
            body.addLevels(definitions, entries, leaf.maxDefinition());
        }
        Encoding encoding = addValues(body);
        encodings.add(encoding);
        PageHeader header = new PageHeader()
                .setType(PageType.DATA_PAGE)
                .setData_page_header(new DataPageHeader(entries, encoding, Encoding.RLE, Encoding.RLE));
        pages.add(packer.pack(header, body));
        packedBytes += pages.getLast().bytes().length;
        chunkEntries += entries;
        chunkValues += values;
        entries = 0;
        values = 0;
        plain.truncate(0);
    }

    private Encoding addValues(PageBuffer body) {
        int[] ids = packer.ints(values);
        if (leaf.physical() == Leaf.Physical.BOOLEAN) {
            for (int i = 0; i < values; i++) {
                ids[i] = plain.data()[i];
            }
            body.addPacked(ids, values, 1);
            return Encoding.PLAIN;
        }
        // Once plain, a chunk stays plain, as some readers expect.
        dictionaryPays = dictionaryPays && dictionary.encode(plain, values, ids);
        if (dictionaryPays) {
            body.addByte(dictionary.idWidth());
            body.addRun(ids, values, dictionary.idWidth());
            return Encoding.PLAIN_DICTIONARY;
        }
        body.add(plain.data(), 0, plain.size());
        return Encoding.PLAIN;
    }

    /** Writes the chunk, which starts at {@code position} of the file, and describes it. */
    ColumnMetaData finish(OutputStream out, long position) throws IOException {
        if (entries > 0) {
            endPage();
        }
        ColumnMetaData chunk = new ColumnMetaData().setData_page_offset(position);
        if (dictionary.size() > 0) {
            PageHeader header = new PageHeader()
                    .setType(PageType.DICTIONARY_PAGE)
                    .setDictionary_page_header(new DictionaryPageHeader(dictionary.size(), Encoding.PLAIN_DICTIONARY));
            pages.addFirst(packer.pack(header, dictionary.page()));
            chunk.setDictionary_page_offset(position)
                    .setData_page_offset(position + pages.getFirst().bytes().length);
        }
        long compressed = 0;
        long uncompressed = 0;
        for (PagePacker.Page page : pages) {
            out.write(page.bytes());
            compressed += page.bytes().length;
            uncompressed += page.uncompressed();
        }
        chunk.setType(leaf.stored())
                .setEncodings(new ArrayList<>(encodings))
                .setPath_in_schema(leaf.path())
                .setCodec(packer.codec())
                .setNum_values(chunkEntries)
                .setTotal_compressed_size(compressed)
                .setTotal_uncompressed_size(uncompressed)
                .setStatistics(bounds.statistics(chunkEntries - chunkValues));
        return chunk;
    }
}
