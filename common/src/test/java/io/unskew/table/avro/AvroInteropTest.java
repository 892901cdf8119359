package io.unskew.table.avro;

import static io.unskew.table.columnar.Samples.EVERY_TYPE;
import static io.unskew.table.columnar.Samples.column;
import static io.unskew.table.columnar.Samples.comparable;
import static io.unskew.table.columnar.Samples.inspect;
import static io.unskew.table.columnar.Samples.join;
import static io.unskew.table.columnar.Samples.layout;
import static io.unskew.table.columnar.Samples.listed;
import static io.unskew.table.columnar.Samples.local;
import static io.unskew.table.columnar.Samples.newFile;
import static io.unskew.table.columnar.Samples.read;
import static io.unskew.table.columnar.Samples.rows;
import static io.unskew.table.columnar.Samples.schema;
import static io.unskew.table.columnar.Samples.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.table.DataFile;
import io.unskew.table.FormatKind;
import io.unskew.table.Storage;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.avro.Conversions.DecimalConversion;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Avro library's generic records read what we write, and we read what they write. */
class AvroInteropTest {
    private static final Storage AVRO = Storage.of(FormatKind.AVRO);

    @TempDir
    File folder;

    /** Writes records that are given in Avro's JSON encoding, a block for each. */
    private DataFile byLibrary(String fields, Map<String, String> metadata, String... records) throws IOException {
        File file = newFile(folder);
        org.apache.avro.Schema schema = new org.apache.avro.Schema.Parser()
                .parse("{'type':'record','name':'r','fields':[%s]}"
                        .formatted(fields)
                        .replace('\'', '"'));
        try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
            metadata.forEach(writer::setMeta);
            writer.create(schema, file);
            for (String record : records) {
                writer.append(new GenericDatumReader<>(schema)
                        .read(null, DecoderFactory.get().jsonDecoder(schema, record.replace('\'', '"'))));
                writer.sync();
            }
        }
        return listed(file, AVRO);
    }

    private static List<List<Object>> libraryRows(DataFile file) throws IOException {
        GenericData model = new GenericData();
        model.addLogicalTypeConversion(new DecimalConversion());
        model.addLogicalTypeConversion(new TimeConversions.DateConversion());
        model.addLogicalTypeConversion(new TimeConversions.TimestampMillisConversion());
        List<List<Object>> rows = new ArrayList<>();
        try (DataFileReader<GenericRecord> reader =
                new DataFileReader<>(local(file), new GenericDatumReader<>(null, null, model))) {
            for (GenericRecord record : reader) {
                rows.add(record.getSchema().getFields().stream()
                        .<Object>map(field -> switch (record.get(field.pos())) {
                            case null -> null;
                            case Integer number -> number.longValue();
                            case Float number -> number.doubleValue();
                            case CharSequence text -> text.toString();
                            case Instant instant -> LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
                            case Object other -> other;
                        })
                        .toList());
            }
        }
        return rows;
    }

    @Test
    void theLibraryReadsOurs() throws IOException {
        List<List<Object>> rows = rows(EVERY_TYPE, 3000, 1);
        assertThat(libraryRows(write(folder, FormatKind.AVRO, EVERY_TYPE, rows)))
                .isEqualTo(comparable(rows));
    }

    @Test
    void nestedColumnsAreSkippedByJobsAndKeptByJoins() throws IOException {
        DataFile file = byLibrary(
                """
                {'name':'tags','type':{'type':'map','values':{'type':'array','items':'int'}}},
                {'name':'next','type':['null','r']},
                {'name':'either','type':['int','string']},
                {'name':'suit','type':{'type':'enum','name':'e','symbols':['RED','BLACK']}},
                {'name':'n','type':['long','null']}""",
                Map.of(),
                "{'tags':{'a':[1,2]},'next':null,'either':{'string':'x'},'suit':'BLACK','n':{'long':-5}}",
                "{'tags':{},'next':{'r':{'tags':{},'next':null,'either':{'int':1},'suit':'RED','n':null}},'either':{'int':2},'suit':'RED','n':null}");
        assertThat(inspect(file).toString())
                .startsWith("tags map<string,array<int>>, next struct<")
                .endsWith("either uniontype<int,string>, suit string, n bigint");
        assertThat(read(file)).containsExactly(List.of("BLACK", -5L), Arrays.asList("RED", null));
        assertThat(libraryRows(join(new AvroConcatenation(), folder, List.of(file, file)))
                        .subList(2, 4))
                .isEqualTo(libraryRows(file));
    }

    @Test
    void timesFollowTheWritersZoneAndCalendar() throws IOException {
        String fields = """
                {'name':'instant','type':{'type':'long','logicalType':'timestamp-millis'}},
                {'name':'wall','type':{'type':'long','logicalType':'local-timestamp-micros'}},
                {'name':'day','type':{'type':'int','logicalType':'date'}}""";
        String record = "{'instant':-1,'wall':1,'day':-719162}";
        DataFile silent = byLibrary(fields, Map.of(), record);
        DataFile recorded =
                byLibrary(fields, Map.of("writer.time.zone", "America/New_York", "writer.proleptic", "true"), record);
        Storage east = AVRO.with(Storage.TIME_ZONE, "Asia/Shanghai");
        assertThat(read(listed(local(silent), east)).getFirst())
                .hasToString("[1970-01-01T07:59:59.999, 1970-01-01T00:00:00.000001, 0001-01-03]");
        assertThat(read(listed(local(recorded), east)).getFirst())
                .hasToString("[1969-12-31T18:59:59.999, 1970-01-01T00:00:00.000001, 0001-01-01]");
        assertThat(layout(new AvroConcatenation(), silent)).isNotEqualTo(layout(new AvroConcatenation(), recorded));
    }

    @Test
    void aTimestampIsNeverCutToFitItsUnit() throws IOException {
        Schema schema = schema("time", Type.TIMESTAMP);
        List<List<Object>> rows = column(LocalDateTime.parse("2020-01-01T00:00:00.000000001"));
        assertThatThrownBy(() -> write(folder, FormatKind.AVRO, schema, rows))
                .isInstanceOf(UnskewException.class)
                .hasMessageContainingAll("column time", "timestamps=");
        assertThat(read(write(folder, AVRO.with(AvroFormat.TIMESTAMPS, "nanos"), schema, rows, 1 << 20)))
                .isEqualTo(rows);
    }

    @Test
    void aNameThatAvroForbidsIsRefused() {
        assertThatThrownBy(() -> write(folder, FormatKind.AVRO, schema("unit price", Type.INT), column(1L)))
                .isInstanceOf(UnskewException.class)
                .hasMessageContainingAll("'unit price'", "AS");
    }

    @Test
    void aBlockOfNoRecordsDoesNotEndTheFile() throws IOException {
        DataFile file = byLibrary("{'name':'n','type':'int'}", Map.of(), "{'n':1}");
        byte[] bytes = Files.readAllBytes(local(file).toPath());
        // The last block is its count, its length, one byte of data, and the marker.
        ByteBuffer longer = ByteBuffer.allocate(bytes.length + 18 + 19)
                .put(bytes)
                .putShort((short) 0)
                .put(bytes, bytes.length - 16, 16)
                .put(bytes, bytes.length - 19, 19);
        Files.write(local(file).toPath(), longer.array());
        assertThat(read(listed(local(file), AVRO))).isEqualTo(column(1L, 1L));
    }
}
