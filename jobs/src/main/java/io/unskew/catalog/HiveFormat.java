package io.unskew.catalog;

import io.unskew.sql.StorageClause;
import io.unskew.table.FormatKind;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;

/** The classes by which Hive knows each format that Unskew reads. */
enum HiveFormat {
    TEXTFILE(
            FormatKind.TEXT,
            "serde2.lazy.LazySimpleSerDe",
            "org.apache.hadoop.mapred.TextInputFormat",
            "ql.io.HiveIgnoreKeyTextOutputFormat"),
    SEQUENCEFILE(
            FormatKind.SEQUENCE,
            "serde2.lazy.LazySimpleSerDe",
            "org.apache.hadoop.mapred.SequenceFileInputFormat",
            "ql.io.HiveSequenceFileOutputFormat"),
    RCFILE(
            FormatKind.RCFILE,
            "serde2.columnar.LazyBinaryColumnarSerDe",
            "ql.io.RCFileInputFormat",
            "ql.io.RCFileOutputFormat"),
    AVRO(
            FormatKind.AVRO,
            "serde2.avro.AvroSerDe",
            "ql.io.avro.AvroContainerInputFormat",
            "ql.io.avro.AvroContainerOutputFormat"),
    PARQUET(
            FormatKind.PARQUET,
            "ql.io.parquet.serde.ParquetHiveSerDe",
            "ql.io.parquet.MapredParquetInputFormat",
            "ql.io.parquet.MapredParquetOutputFormat"),
    ORC(FormatKind.ORC, "ql.io.orc.OrcSerde", "ql.io.orc.OrcInputFormat", "ql.io.orc.OrcOutputFormat");

    static final String CSV_SERDE = qualified("serde2.OpenCSVSerde");
    static final String MULTI_DELIMIT_SERDE = qualified("serde2.MultiDelimitSerDe");
    static final String TEXT_COLUMNAR_SERDE = qualified("serde2.columnar.ColumnarSerDe");

    final FormatKind kind;
    final String serde;
    final String inputFormat;
    final String outputFormat;

    HiveFormat(FormatKind kind, String serde, String inputFormat, String outputFormat) {
        this.kind = kind;
        this.serde = qualified(serde);
        this.inputFormat = qualified(inputFormat);
        this.outputFormat = qualified(outputFormat);
    }

    /** Returns the container that a clause names, whatever its SerDe. */
    static Optional<HiveFormat> of(StorageClause clause) {
        String word = clause.storedAs();
        String input = clause.inputFormat();
        String serde = clause.serde();
        Stream<HiveFormat> all = Arrays.stream(values());
        if (word != null) {
            return all.filter(format -> word.equals(format.name()) || word.equals(format.name() + "FILE"))
                    .findFirst();
        }
        if (input != null) {
            return all.filter(format -> sameClass(input, format.inputFormat)).findFirst();
        }
        return Optional.of(all.filter(format -> serde != null && sameClass(serde, format.serde))
                .findFirst()
                .orElse(TEXTFILE));
    }

    static HiveFormat of(FormatKind kind) {
        return Arrays.stream(values())
                .filter(format -> format.kind == kind)
                .findFirst()
                .orElse(TEXTFILE);
    }

    /** Several of these classes have moved between packages since tables were declared with them. */
    static boolean sameClass(String one, String other) {
        return (one.startsWith("org.apache.hadoop.") || one.startsWith("parquet.hive."))
                && simpleName(one).equals(simpleName(other));
    }

    private static String simpleName(String name) {
        return name.substring(name.lastIndexOf('.') + 1).replace("DeprecatedParquet", "MapredParquet");
    }

    private static String qualified(String name) {
        return name.startsWith("org.") ? name : "org.apache.hadoop.hive." + name;
    }
}
