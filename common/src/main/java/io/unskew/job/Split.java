package io.unskew.job;

import io.unskew.table.FileSlice;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapreduce.InputSplit;

/** The slices that one mapper reads. The mapper gets it as its only record. */
public final class Split extends InputSplit implements Writable {
    private int index;
    private int input;
    private List<FileSlice> slices;
    private List<String> hosts = List.of();

    /** For Hadoop, which fills it by {@link #readFields}. */
    public Split() {
        this(0, List.of());
    }

    /** @param input which of the job's inputs the slices belong to */
    public Split(int input, List<FileSlice> slices) {
        this.input = input;
        this.slices = List.copyOf(slices);
    }

    /** The place in {@link JobSpec#splits}. A task's id says nothing of it, since Hadoop runs large splits first. */
    public int index() {
        return index;
    }

    public int input() {
        return input;
    }

    public List<FileSlice> slices() {
        return slices;
    }

    public Split numbered(int place) {
        Split numbered = new Split(input, slices);
        numbered.index = place;
        return numbered;
    }

    Split near(List<String> nearHosts) {
        Split located = numbered(index);
        located.hosts = nearHosts;
        return located;
    }

    @Override
    public long getLength() {
        long length = 0;
        for (FileSlice slice : slices) {
            length += slice.length();
        }
        return length;
    }

    @Override
    public String[] getLocations() {
        return hosts.toArray(String[]::new);
    }

    @Override
    public void write(DataOutput out) throws IOException {
        out.writeInt(index);
        out.writeInt(input);
        out.writeBoolean(slices.isEmpty());
        if (!slices.isEmpty()) {
            WritableUtils.writeCompressedByteArray(out, Wire.encode(slices.toArray(FileSlice[]::new)));
        }
    }

    @Override
    public void readFields(DataInput in) throws IOException {
        index = in.readInt();
        input = in.readInt();
        slices = in.readBoolean()
                ? List.of()
                : List.of(Wire.decode(WritableUtils.readCompressedByteArray(in), FileSlice[].class));
    }

    @Override
    public String toString() {
        return "split " + index + " of input " + input;
    }
}
