package io.unskew.stage;

import io.unskew.data.Block;
import io.unskew.data.KeyEncoder;
import io.unskew.table.DataFile;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;

/** A {@link Task} on a host. Its seeds and row numbers follow from the stage's seed and the task's index alone. */
public final class HostedTask implements Task {
    private static final int ROW_ID_BITS = 40;

    private final Host host;
    private final long memory;
    private long seed;
    private long nextRowId;
    private long spilledBytes;

    /** @param buffers among how many operators the host's memory is divided */
    public HostedTask(Host host, long stageSeed, int index, int buffers) {
        this.host = host;
        memory = host.memory() / Math.max(1, buffers);
        seed = KeyEncoder.mix(stageSeed + KeyEncoder.evenlySpaced(index));
        nextRowId = (long) index << ROW_ID_BITS;
    }

    long spilledBytes() {
        return spilledBytes;
    }

    @Override
    public long memory() {
        return memory;
    }

    @Override
    public void progress() {
        host.progress();
    }

    @Override
    public long nextSeed() {
        return KeyEncoder.mix(++seed);
    }

    @Override
    public long reserveRowIds(int count) {
        nextRowId += count;
        return nextRowId - count;
    }

    @Override
    public <T> T broadcast(List<DataFile> files, Object purpose, Class<T> type, Function<List<Block>, T> build) {
        return type.cast(Broadcasts.get(host, files, purpose, build));
    }

    @Override
    public Spill newSpill() throws IOException {
        return host.newSpill();
    }

    @Override
    public void spilled(long bytes) {
        spilledBytes += bytes;
    }
}
