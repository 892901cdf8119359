package io.unskew.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.unskew.data.UnskewException;
import io.unskew.data.UsageException;
import java.io.IOException;
import java.io.InvalidClassException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class WireTest {
    @Test
    void aClassFromOutsideUnskewAndThePlainValuesIsRefused() throws IOException {
        byte[] bytes = Wire.encode(new ArrayList<>(List.of(new java.io.File("any"))));

        assertThatThrownBy(() -> Wire.decode(bytes, List.class)).isInstanceOf(InvalidClassException.class);
    }

    @Test
    void onlyErrorsThatIoCausedAreWorthAnotherAttempt() {
        assertThat(TaskFailure.of(new IOException(new UnskewException("bad row"))))
                .extracting(TaskFailure::kind, TaskFailure::message)
                .containsExactly(TaskFailure.Kind.DATA, "bad row");
        assertThat(TaskFailure.of(new UnskewException("cannot read", new IOException()))
                        .kind())
                .isEqualTo(TaskFailure.Kind.TRANSIENT);
        assertThat(TaskFailure.of(new UsageException("wrong")).toException())
                .isInstanceOf(UsageException.class)
                .hasMessage("wrong");
    }
}
