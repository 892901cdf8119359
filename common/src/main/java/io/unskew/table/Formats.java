package io.unskew.table;

import io.unskew.table.avro.AvroFormat;
import io.unskew.table.blocks.BlockFormat;
import io.unskew.table.csv.CsvFormat;
import io.unskew.table.orc.OrcFormat;
import io.unskew.table.parquet.ParquetFormat;
import io.unskew.table.rcfile.RcFileFormat;
import io.unskew.table.sequence.SequenceFormat;
import io.unskew.table.text.TextFormat;

/** Finds the implementation of a format, and loads no other. */
public final class Formats {
    private Formats() {}

    /** An instance serves one thread, and must be closed once it has read rows. */
    public static Format of(FormatKind kind) {
        return switch (kind) {
            case TEXT -> new TextFormat();
            case CSV -> new CsvFormat();
            case SEQUENCE -> new SequenceFormat();
            case RCFILE -> new RcFileFormat();
            case BLOCKS -> new BlockFormat();
            case AVRO -> new AvroFormat();
            case PARQUET -> new ParquetFormat();
            case ORC -> new OrcFormat();
        };
    }
}
