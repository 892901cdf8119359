package io.unskew.shuffle;

import org.apache.hadoop.io.WritableComparator;

/** The secondary sort: by partition key, then table tag. */
public final class TagComparator extends WritableComparator {
    public TagComparator() {
        super(TaggedKeyWritable.class);
    }

    @Override
    public int compare(byte[] a, int aStart, int aLength, byte[] b, int bStart, int bLength) {
        return compareBytes(a, aStart, TaggedKeyWritable.BYTES, b, bStart, TaggedKeyWritable.BYTES);
    }
}
