package io.unskew.job;

import java.io.IOException;
import java.util.Objects;
import org.apache.hadoop.mapred.MapOutputCollector;
import org.apache.hadoop.mapred.MapTask;
import org.jspecify.annotations.Nullable;

/** Hadoop's sort buffer, with the errors handed over that arise before and after the mapper, such as a full disk. */
final class GuardedSortBuffer<K, V> extends MapTask.MapOutputBuffer<K, V> {
    private @Nullable Exchange exchange;

    @Override
    public void init(MapOutputCollector.Context context) throws IOException, ClassNotFoundException {
        exchange = Exchange.of(context.getJobConf());
        try {
            super.init(context);
        } catch (IOException | RuntimeException | Error e) {
            exchange.fail("sort", e);
            throw e;
        }
    }

    @Override
    public void flush() throws IOException, ClassNotFoundException, InterruptedException {
        try {
            super.flush();
        } catch (IOException | RuntimeException | Error e) {
            Objects.requireNonNull(exchange).fail("sort", e);
            throw e;
        }
    }
}
