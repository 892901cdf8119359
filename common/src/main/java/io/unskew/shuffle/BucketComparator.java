package io.unskew.shuffle;

import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.WritableComparator;

/** Groups the blocks of one bucket, whatever their tags. */
public final class BucketComparator implements RawComparator<TaggedKeyWritable> {
    @Override
    public int compare(byte[] a, int aStart, int aLength, byte[] b, int bStart, int bLength) {
        int length = TaggedKeyWritable.PARTITION_KEY_BYTES;
        return WritableComparator.compareBytes(a, aStart, length, b, bStart, length);
    }

    @Override
    public int compare(TaggedKeyWritable a, TaggedKeyWritable b) {
        return a.comparePartitionKeys(b);
    }
}
