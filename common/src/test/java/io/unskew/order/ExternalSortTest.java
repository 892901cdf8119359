package io.unskew.order;

import static org.assertj.core.api.Assertions.assertThat;

import io.unskew.data.Sink;
import io.unskew.data.Type;
import io.unskew.data.Values;
import io.unskew.data.Workspace;
import io.unskew.expr.Expr;
import io.unskew.expr.SortKey;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExternalSortTest {
    private static final List<Type> TYPES = List.of(Type.BINARY, Type.BIGINT, Type.BIGINT);

    private record InMemory(long memory, AtomicLong spilled) implements Workspace {
        @Override
        public void progress() {}

        @Override
        public long nextSeed() {
            return 0;
        }

        @Override
        public void spilled(long bytes) {
            spilled.addAndGet(bytes);
        }

        @Override
        public Spill newSpill() {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            return new Spill() {
                @Override
                public OutputStream create() {
                    return bytes;
                }

                @Override
                public InputStream open() {
                    return new ByteArrayInputStream(bytes.toByteArray());
                }

                @Override
                public void delete() {
                    bytes.reset();
                }
            };
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {100_000, 3_000_000, 1L << 30})
    void isAStableSortOfAnyBytesUnderAnyBudget(long memory) {
        Random random = new Random(memory);
        byte[] alphabet = {0, 0, 1, 'a', -1};
        List<List<Object>> rows = new ArrayList<>();
        for (long id = 0; id < 50_000; id++) {
            byte[] text = new byte[random.nextInt(20)];
            for (int at = random.nextInt(20); at < text.length; at++) {
                text[at] = alphabet[random.nextInt(alphabet.length)];
            }
            rows.add(List.of(text, random.nextLong() >> random.nextInt(64), id));
        }
        boolean descending = memory == 3_000_000;
        List<SortKey> order = List.of(
                SortKey.of(new Expr.ColumnRef(0, Type.BINARY), descending),
                SortKey.of(new Expr.ColumnRef(1, Type.BIGINT), !descending));
        List<Object> ids = new ArrayList<>();
        InMemory workspace = new InMemory(memory, new AtomicLong());
        Sink sort = new ExternalSort(
                TYPES,
                order,
                workspace,
                Sink.of(batch -> IntStream.range(0, batch.rows())
                        .forEach(row -> ids.add(Values.get(Type.BIGINT, batch.column(2), row)))));
        for (int from = 0; from < rows.size(); from += 1000) {
            sort.accept(Values.batch(TYPES, rows.subList(from, from + 1000)));
        }
        sort.finish();

        Comparator<List<Object>> byText = Comparator.comparing(row -> (byte[]) row.get(0), Arrays::compareUnsigned);
        Comparator<List<Object>> byNumber = Comparator.comparing(row -> (Long) row.get(1));
        rows.sort(descending ? byText.reversed().thenComparing(byNumber) : byText.thenComparing(byNumber.reversed()));
        assertThat(ids).isEqualTo(rows.stream().map(row -> row.get(2)).toList());
        assertThat(workspace.spilled().get() > 0).isEqualTo(memory < 1L << 30);
    }
}
