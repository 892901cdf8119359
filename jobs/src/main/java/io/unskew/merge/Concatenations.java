package io.unskew.merge;

import io.unskew.table.Concatenation;
import io.unskew.table.FormatKind;
import io.unskew.table.avro.AvroConcatenation;
import io.unskew.table.csv.CsvConcatenation;
import io.unskew.table.orc.OrcConcatenation;
import io.unskew.table.parquet.ParquetConcatenation;
import io.unskew.table.text.TextConcatenation;

/** Finds how a format's files are joined, and loads no other format's classes. */
final class Concatenations {
    private Concatenations() {}

    static boolean exists(FormatKind format) {
        return format != FormatKind.SEQUENCE && format != FormatKind.RCFILE && format != FormatKind.BLOCKS;
    }

    static Concatenation<?> of(FormatKind format) {
        return switch (format) {
            case TEXT -> new TextConcatenation();
            case CSV -> new CsvConcatenation();
            case AVRO -> new AvroConcatenation();
            case PARQUET -> new ParquetConcatenation();
            case ORC -> new OrcConcatenation();
            case SEQUENCE, RCFILE, BLOCKS -> throw new IllegalArgumentException(format + " files are not joined");
        };
    }
}
