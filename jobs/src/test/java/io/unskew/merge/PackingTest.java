package io.unskew.merge;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PackingTest {
    @Test
    void runsKeepTheirOrderAndStopAtALargeFile() {
        assertThat(Packing.inOrder(new long[] {10, 20, 80, 5, 60, 40, 1}, 100))
                .containsExactly(List.of(0, 1), List.of(2), List.of(3, 4), List.of(5, 6));
    }

    @Test
    void smallFilesAreJoinedAcrossALargeOne() {
        assertThat(Packing.tightly(new long[] {10, 300, 20, 75, 5}, 100))
                .containsExactly(List.of(0, 2, 4), List.of(1), List.of(3));
    }

    @Test
    void everyFileIsPackedOnceWithinTheTargetAndPackingAgainChangesNothing() {
        Random random = new Random(5);
        for (int round = 0; round < 500; round++) {
            long[] sizes =
                    random.longs(random.nextInt(40), 1, 2 + random.nextInt(150)).toArray();
            List<List<Integer>> groups = Packing.tightly(sizes, 100);
            assertThat(groups.stream().flatMap(List::stream).sorted().toList())
                    .isEqualTo(IntStream.range(0, sizes.length).boxed().toList());
            ToLongFunction<List<Integer>> bytes =
                    group -> group.stream().mapToLong(file -> sizes[file]).sum();
            assertThat(groups).allMatch(group -> group.size() == 1 || bytes.applyAsLong(group) <= 100);
            assertThat(Packing.tightly(groups.stream().mapToLong(bytes).toArray(), 100))
                    .hasSameSizeAs(groups);
        }
    }
}
