package io.unskew.table.columnar;

import static org.assertj.core.api.Assertions.assertThat;

import io.unskew.data.Column;
import io.unskew.data.Type;
import io.unskew.data.ValueText;
import io.unskew.data.Values;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConversionsTest {
    private static final String MISFIT = "misfit";

    private static Object convert(Type from, String text, Type to) {
        List<Integer> misfits = new ArrayList<>();
        Column converted = Conversions.between(from, to)
                .orElseThrow()
                .convert(Values.repeat(from, ValueText.parse(from, text), 1), 1, misfits::add);
        return misfits.isEmpty() ? ValueText.print(to, Values.get(to, converted, 0)) : MISFIT;
    }

    @Test
    void numbersConvertOnlyWhenTheyStayTheSame() {
        assertThat(convert(Type.BIGINT, "-128", Type.TINYINT)).isEqualTo("-128");
        assertThat(convert(Type.BIGINT, "128", Type.TINYINT)).isEqualTo(MISFIT);
        assertThat(convert(Type.decimal(10, 0), "9999999999", Type.INT)).isEqualTo(MISFIT);
        assertThat(convert(Type.decimal(5, 2), "-1.50", Type.decimal(30, 1))).isEqualTo("-1.5");
        assertThat(convert(Type.decimal(5, 2), "1.55", Type.decimal(30, 1))).isEqualTo(MISFIT);
        assertThat(convert(Type.decimal(5, 2), "0.10", Type.DOUBLE)).isEqualTo("0.1");
        assertThat(convert(Type.BIGINT, "9007199254740993", Type.DOUBLE)).isEqualTo(MISFIT);
        assertThat(convert(Type.BIGINT, "9223372036854775807", Type.DOUBLE)).isEqualTo(MISFIT);
        assertThat(convert(Type.DOUBLE, "0.1", Type.FLOAT)).isEqualTo(MISFIT);
        assertThat(convert(Type.DOUBLE, "3e9", Type.BIGINT)).isEqualTo("3000000000");
        assertThat(convert(Type.DOUBLE, "0.125", Type.decimal(5, 2))).isEqualTo(MISFIT);
        assertThat(convert(Type.DOUBLE, "NaN", Type.BIGINT)).isEqualTo(MISFIT);
    }

    @Test
    void textAndTimesAreNeverCut() {
        assertThat(convert(Type.STRING, "热热", Type.varchar(2))).isEqualTo("热热");
        assertThat(convert(Type.STRING, "abc", Type.varchar(2))).isEqualTo(MISFIT);
        assertThat(convert(Type.decimal(5, 2), "1.5", Type.STRING)).isEqualTo("1.50");
        assertThat(convert(Type.DATE, "1960-02-29", Type.TIMESTAMP)).isEqualTo("1960-02-29 00:00:00");
        assertThat(convert(Type.TIMESTAMP, "1960-02-29 00:00:01", Type.DATE)).isEqualTo(MISFIT);
    }

    @Test
    void theHybridCalendarIsJulianBeforeOctober1582() {
        assertThat(LocalDate.ofEpochDay(HybridCalendar.toProleptic(HybridCalendar.CHANGE - 1)))
                .hasToString("1582-10-04");
        assertThat(HybridCalendar.fromProleptic(LocalDate.of(1, 1, 1).toEpochDay()))
                .isEqualTo(-719_164);
    }
}
