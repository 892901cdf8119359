package io.unskew.shuffle;

import io.unskew.data.Block;
import io.unskew.data.BlockBuilder;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.io.Writable;

/** The map output value. Hadoop reuses the object, so each read takes a new array, which the reducer may keep. */
public final class BlockWritable implements Writable {
    private Block block;

    public BlockWritable() {
        this(new BlockBuilder().drain());
    }

    public BlockWritable(Block block) {
        this.block = block;
    }

    public Block get() {
        return block;
    }

    @Override
    public void write(DataOutput out) throws IOException {
        block.write(out);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
        block = Block.read(in);
    }
}
