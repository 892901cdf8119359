package io.unskew.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SizingTest {
    private static final long MB = 1 << 20;

    private final Configuration conf = new org.apache.hadoop.mapred.JobConf();

    private static JobSpec emitting(long bytes) {
        return new JobSpec("job", "", List.of(), ClusterTest.Emit.class, 1, _ -> {}, bytes, List.of(), List.of());
    }

    private long sortBuffer() {
        return conf.getLong(MRJobConfig.IO_SORT_MB, 0) * MB;
    }

    @ParameterizedTest
    @CsvSource({"384, 2", "384, 64", "4096, 2", "4096, 64", "200000, 8"})
    void allBuffersOfAllSlotsFitInTheOldGeneration(long heapMb, int cores) {
        Sizing sizing = Sizing.embedded(conf, heapMb * MB, cores);
        sizing.apply(conf, emitting(Long.MAX_VALUE / 2), false);

        long mapper = sortBuffer() + Sizing.granted(conf, TaskType.MAP);
        long task = Math.max(mapper, Sizing.granted(conf, TaskType.REDUCE));
        assertThat(sizing.shared() + sizing.slots() * task).isBetween(heapMb * MB / 2, heapMb * MB * 2 / 3);
        assertThat(sizing.slots()).isBetween(2, cores);
        assertThat(sizing.taskMemory(conf)).isBetween(32 * MB, Sizing.granted(conf, TaskType.MAP));
    }

    @Test
    void theSortBufferHoldsTheExpectedOutputAndLittleMore() {
        Sizing.embedded(conf, 4096 * MB, 2).apply(conf, emitting(100 * MB), false);

        assertThat(sortBuffer()).isBetween(110 * MB, 140 * MB);
    }

    @Test
    void chosenSettingsWinEvenWhenTheyEqualHadoopsDefaults() {
        conf.set(MRJobConfig.IO_SORT_MB, "100");
        conf.set(MRJobConfig.IO_SORT_FACTOR, "10");
        conf.set("mapreduce.local.map.tasks.maximum", "1");
        conf.set(Sizing.TASK_MEMORY, "2m");
        Sizing sizing = Sizing.embedded(conf, 4096 * MB, 8);
        sizing.apply(conf, emitting(0), false);

        assertThat(sortBuffer()).isEqualTo(100 * MB);
        assertThat(conf.get(MRJobConfig.IO_SORT_FACTOR)).isEqualTo("10");
        assertThat(sizing.slots()).isOne();
        assertThat(Sizing.granted(conf, TaskType.REDUCE)).isEqualTo(2 * MB);
    }

    @Test
    void aClusterTaskIsSizedByTheSmallerHeap() {
        conf.set("mapreduce.map.java.opts", "-Xmx4g");
        conf.set("mapreduce.reduce.memory.mb", "500");
        Sizing sizing = Sizing.yarn(conf);

        assertThat(sizing.shared() + sizing.perTask()).isBetween(200 * MB, 266 * MB);
    }
}
