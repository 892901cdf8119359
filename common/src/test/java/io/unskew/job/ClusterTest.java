package io.unskew.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.unskew.data.UnskewException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@SuppressWarnings("SameNameButDifferent")
class ClusterTest {
    private static final AtomicInteger STARTED = new AtomicInteger();

    /** @param failing the split whose mapper throws, or -1 */
    record Work(String text, int blocks, int failing) implements Serializable {}

    record Seen(int place, String text, long sum) implements Serializable {}

    static final class Emit extends Mapper<NullWritable, Split, IntWritable, BytesWritable> {
        @Override
        protected void map(NullWritable key, Split split, Context context) throws IOException, InterruptedException {
            TaskSide task = TaskSide.of(context);
            task.guard(() -> {
                STARTED.incrementAndGet();
                Work work = task.work(Work.class);
                if (work.failing() == split.index()) {
                    throw new UnskewException(work.text());
                }
                byte[] block = new byte[10_000];
                Arrays.fill(block, (byte) 1);
                for (int number = 0; number < work.blocks(); number++) {
                    context.write(new IntWritable(number), new BytesWritable(block));
                    task.advance(1);
                }
                task.report(new Seen(split.input(), spillAndReadBack(task, work.text()), 0));
            });
        }

        private static String spillAndReadBack(TaskSide task, String text) throws IOException {
            java.nio.file.Path spill = task.localFolder().resolve("spill");
            try (OutputStream out = task.protect(Files.newOutputStream(spill))) {
                out.write(text.getBytes(StandardCharsets.UTF_8));
            }
            boolean readable =
                    Files.readString(spill, StandardCharsets.ISO_8859_1).contains(text);
            assertThat(readable)
                    .isNotEqualTo(task.conf().getBoolean("mapreduce.job.encrypted-intermediate-data", false));
            try (InputStream in = task.unprotect(Files.newInputStream(spill))) {
                return new String(in.readAllBytes(), StandardCharsets.UTF_8);
            }
        }
    }

    static final class Sum extends Reducer<IntWritable, BytesWritable, NullWritable, NullWritable> {
        @Override
        public void run(Context context) throws IOException, InterruptedException {
            long sum = 0;
            int last = -1;
            while (context.nextKeyValue()) {
                assertThat(context.getCurrentKey().get()).isGreaterThanOrEqualTo(last);
                last = context.getCurrentKey().get();
                for (byte one : context.getCurrentValue().copyBytes()) {
                    sum += one;
                }
            }
            TaskSide.of(context)
                    .report(new Seen(context.getTaskAttemptID().getTaskID().getId(), "", sum));
        }
    }

    private final Configuration conf = new Configuration();

    @TempDir
    java.nio.file.Path temp;

    private java.nio.file.Path root;

    @BeforeEach
    void useOwnScratch() {
        root = temp.resolve("a b%20[c]");
        conf.set(Scratch.ROOT, root.toString());
    }

    private static JobSpec job(Work work, int maps, int reducers) {
        List<Split> splits = IntStream.range(0, maps)
                .mapToObj(input -> new Split(input, List.of()))
                .toList();
        return new JobSpec(
                "test \u0001",
                work,
                splits,
                Emit.class,
                reducers,
                job -> {
                    job.setReducerClass(Sum.class);
                    job.setMapOutputKeyClass(IntWritable.class);
                    job.setMapOutputValueClass(BytesWritable.class);
                },
                0,
                List.of(),
                List.of());
    }

    @ParameterizedTest
    @CsvSource({
        "unskew.unused, 1",
        "mapreduce.task.io.sort.mb, 1",
        "mapreduce.task.io.sort.factor, 2",
        "mapreduce.map.output.compress, true",
        "mapreduce.job.encrypted-intermediate-data, true"
    })
    void everyBlockReachesItsReducerInOrder(String key, String value) throws IOException {
        conf.set(key, value);
        String text = "raw \u0001 ${user.name} text";
        try (Cluster cluster = Cluster.connect(conf, Progress.SILENT)) {
            JobResult<Seen> result = cluster.run(job(new Work(text, 150, -1), 5, 3), Seen.class);

            assertThat(result.mappers()).extracting(Seen::place).containsExactly(0, 1, 2, 3, 4);
            assertThat(result.mappers()).extracting(Seen::text).containsOnly(text);
            assertThat(result.reducers()).extracting(Seen::place).containsExactly(0, 1, 2);
            assertThat(result.reducers()).extracting(Seen::sum).containsOnly(5 * 50 * 10_000L);
            assertThat(result.shuffledBytes()).isPositive();
        }
        assertThat(root).isEmptyDirectory();
    }

    @Test
    void reducersRunWithNoMapper() throws IOException {
        try (Cluster cluster = Cluster.connect(conf, Progress.SILENT)) {
            assertThat(cluster.run(job(new Work("x", 0, -1), 0, 2), Seen.class).reducers())
                    .extracting(Seen::sum)
                    .containsExactly(0L, 0L);
        }
    }

    @Test
    void theFirstErrorReachesTheClientAndTheOtherTasksNeverStart() throws IOException {
        STARTED.set(0);
        try (Cluster cluster = Cluster.connect(conf, Progress.SILENT)) {
            assertThatThrownBy(() -> cluster.run(job(new Work("bad row", 5, 0), 500, 1), Seen.class))
                    .isInstanceOf(UnskewException.class)
                    .hasMessage("bad row");
            assertThat(STARTED).hasValueLessThan(500);
            assertThat(cluster.run(job(new Work("x", 0, -1), 1, 0), Seen.class).mappers())
                    .hasSize(1);
        }
        assertThat(root).isEmptyDirectory();
    }

    @Test
    void scratchIsPrivateAndClosingRunsTheCleanupsLatestFirst() throws IOException {
        List<String> closed = new ArrayList<>();
        Cluster cluster = Cluster.connect(conf, Progress.SILENT);
        java.nio.file.Path folder =
                java.nio.file.Path.of(cluster.newScratch("a/b").toUri().getPath());
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.getParent())))
                .isEqualTo("rwx------");
        cluster.<Closeable>closing(() -> closed.add("first"));
        cluster.<Closeable>closing(() -> closed.add("second"));

        cluster.close();

        assertThat(closed).containsExactly("second", "first");
        assertThat(root).isEmptyDirectory();
        assertThatThrownBy(() -> cluster.newScratch("late")).hasMessage("interrupted");
    }
}
