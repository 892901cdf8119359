package io.unskew.shuffle;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.io.WritableComparable;
import org.jspecify.annotations.Nullable;

/**
 * The map output key. Its partition key is (reducer, lane, bucket), and one call of {@code reduce} gets one bucket. The
 * secondary sort orders the bucket's blocks by table tag, so buffered tables come before the streamed one, and then by
 * mapper and sequence, so a retried reducer sees the same order.
 */
public final class TaggedKeyWritable implements WritableComparable<TaggedKeyWritable> {
    private static final int REDUCER = 0;
    private static final int LANE = 1;
    private static final int BUCKET = 2;
    private static final int TAG = 3;
    private static final int FIELDS = 6;
    static final int BYTES = FIELDS * Integer.BYTES;
    static final int PARTITION_KEY_BYTES = TAG * Integer.BYTES;

    /** None is negative, so their big-endian bytes sort as they do. */
    private final int[] fields;

    public TaggedKeyWritable() {
        fields = new int[FIELDS];
    }

    public TaggedKeyWritable(int reducer, int lane, int bucket, int tag, int mapper, int sequence) {
        fields = new int[] {reducer, lane, bucket, tag, mapper, sequence};
    }

    public int reducer() {
        return fields[REDUCER];
    }

    public int lane() {
        return fields[LANE];
    }

    public int bucket() {
        return fields[BUCKET];
    }

    public int tag() {
        return fields[TAG];
    }

    int comparePartitionKeys(TaggedKeyWritable other) {
        return Arrays.compare(fields, 0, TAG, other.fields, 0, TAG);
    }

    @Override
    public int compareTo(TaggedKeyWritable other) {
        return Arrays.compare(fields, other.fields);
    }

    @Override
    public void write(DataOutput out) throws IOException {
        for (int field : fields) {
            out.writeInt(field);
        }
    }

    @Override
    public void readFields(DataInput in) throws IOException {
        for (int i = 0; i < FIELDS; i++) {
            fields[i] = in.readInt();
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TaggedKeyWritable key && Arrays.equals(fields, key.fields);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(fields);
    }

    @Override
    public String toString() {
        return Arrays.toString(fields);
    }
}
