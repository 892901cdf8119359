package io.unskew.table.parquet;

import io.unskew.data.Bytes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;

/** Finishes pages, in buffers that all columns of a file share. */
final class PagePacker {
    /** A page as the file has it, header included. */
    record Page(byte[] bytes, int uncompressed) {}

    private final CompressionCodec codec;
    private final PageBuffer body = new PageBuffer();
    private final ByteArrayOutputStream header = new ByteArrayOutputStream();
    private byte[] compressed = {};
    private int[] ints = {};

    PagePacker(CompressionCodec codec) {
        this.codec = codec;
    }

    CompressionCodec codec() {
        return codec;
    }

    /** Returns the one buffer in which pages are put together, emptied. */
    PageBuffer newBody() {
        body.truncate(0);
        return body;
    }

    /** Returns an array that is the caller's until the next call. */
    int[] ints(int count) {
        if (ints.length < count) {
            ints = new int[Math.max(count, 2 * ints.length)];
        }
        return ints;
    }

    /** Compresses a page, and completes its header with the sizes and a checksum. */
    Page pack(PageHeader described, PageBuffer page) throws IOException {
        compressed = Bytes.withRoom(compressed, PageCodecs.maxCompressed(page.size()));
        int length = PageCodecs.compress(codec, page.data(), page.size(), compressed);
        CRC32 crc = new CRC32();
        crc.update(compressed, 0, length);
        header.reset();
        Util.writePageHeader(
                described
                        .setUncompressed_page_size(page.size())
                        .setCompressed_page_size(length)
                        .setCrc((int) crc.getValue()),
                header);
        byte[] bytes = Arrays.copyOf(header.toByteArray(), header.size() + length);
        System.arraycopy(compressed, 0, bytes, header.size(), length);
        return new Page(bytes, header.size() + page.size());
    }
}
