package io.unskew.data;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class KeyIndexTest {
    static Stream<List<Type>> keyTypes() {
        return Stream.of(
                List.of(Type.BIGINT),
                List.of(Type.STRING),
                List.of(Type.decimal(30, 2)),
                List.of(Type.STRING, Type.BIGINT, Type.STRING));
    }

    private static Object value(Type type, Random random) {
        int choice = random.nextInt(type.isText() ? 400 : 30_000);
        if (choice % 17 == 0) {
            return null;
        }
        long number = new Random(choice).nextLong() >> (choice % 64);
        return type.isText()
                ? "\0é".repeat(choice / 2) + "x".repeat(choice % 2)
                : type.isDecimal()
                        ? BigDecimal.valueOf(number, 2).multiply(BigDecimal.valueOf(1_000_000))
                        : (Object) number;
    }

    @ParameterizedTest
    @MethodSource("keyTypes")
    void numbersKeysAsAMapWouldAndGivesThemBack(List<Type> types) {
        Random random = new Random(1);
        KeyEncoder encoder = new KeyEncoder(types);
        KeyIndex index = new KeyIndex(types, 0);
        Map<List<Object>, Integer> expected = new HashMap<>();
        for (int round = 0; round < 30; round++) {
            List<List<Object>> keys = Stream.generate(() ->
                            types.stream().map(type -> value(type, random)).toList())
                    .limit(1000)
                    .toList();
            Keys encoded = encoder.encode(Values.batch(types, keys));
            assertThat(index.find(encoded))
                    .isEqualTo(keys.stream()
                            .mapToInt(key -> expected.getOrDefault(key, KeyIndex.ABSENT))
                            .toArray());
            int[] numbers = index.add(encoded);
            assertThat(numbers)
                    .isEqualTo(keys.stream()
                            .mapToInt(key -> expected.computeIfAbsent(key, _ -> expected.size()))
                            .toArray());
            Batch stored = index.keys(numbers);
            assertThat(IntStream.range(0, keys.size())
                            .mapToObj(row -> Values.row(types, stored, row))
                            .toList())
                    .isEqualTo(keys);
        }
    }

    @Test
    void zerosAreOneKeyAndSoAreNaNs() {
        List<Type> types = List.of(Type.DOUBLE);
        Batch keys = Values.batch(
                types,
                Stream.of(0.0, -0.0, Double.NaN, Double.longBitsToDouble(-1), 1.0)
                        .map(List::of)
                        .toList());
        assertThat(new KeyIndex(types, 0).add(new KeyEncoder(types).encode(keys)))
                .containsExactly(0, 0, 1, 1, 2);
    }
}
