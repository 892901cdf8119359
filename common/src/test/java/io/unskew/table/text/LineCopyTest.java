package io.unskew.table.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LineCopyTest {
    @Test
    void copiesAndCountsTheLinesThatTheJdkFindsAtAnyBufferSize() throws IOException {
        Random random = new Random(12);
        for (int round = 0; round < 3_000; round++) {
            String alphabet = random.nextBoolean() ? "a\r\n" : "abcdefghijklmnop\u008a\u008d\n\n\r";
            StringBuilder text = new StringBuilder();
            random.ints(random.nextInt(80), 0, alphabet.length()).forEach(index -> text.append(alphabet.charAt(index)));
            List<String> lines = text.toString().lines().toList();
            LineCopy copy = new LineCopy(
                    new ByteArrayInputStream(text.toString().getBytes(StandardCharsets.ISO_8859_1)),
                    1 + random.nextInt(40));
            int skipped = (int) copy.skip(random.nextInt(3), () -> {});
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            long copied = copy.copy(random.nextInt(3), out, () -> {}) + copy.copy(LineCopy.ALL, out, () -> {});
            out.write('x');

            assertThat(skipped + copied).isEqualTo(lines.size());
            assertThat(out.toString(StandardCharsets.ISO_8859_1).lines())
                    .containsExactlyElementsOf(Stream.concat(lines.stream().skip(skipped), Stream.of("x"))
                            .toList());
        }
    }
}
