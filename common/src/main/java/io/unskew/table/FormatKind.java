package io.unskew.table;

/** The file formats. {@code BLOCKS} holds rows between the jobs of one run. */
public enum FormatKind {
    TEXT,
    CSV,
    AVRO,
    PARQUET,
    ORC,
    SEQUENCE,
    RCFILE,
    BLOCKS
}
