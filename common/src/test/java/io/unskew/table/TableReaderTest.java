package io.unskew.table;

import static io.unskew.table.TableFixture.FAIL;
import static org.assertj.core.api.Assertions.assertThat;

import io.unskew.data.Sink;
import io.unskew.data.Type;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableReaderTest {
    /** Notes what would be a round trip on HDFS. */
    public static final class Requests extends RawLocalFileSystem {
        final List<String> made = new ArrayList<>();

        @Override
        public URI getUri() {
            return URI.create("noted:///");
        }

        @Override
        public FSDataInputStream open(Path path, int buffer) throws IOException {
            made.add("open");
            return new FSDataInputStream(super.open(path, buffer)) {
                @Override
                public void seek(long position) throws IOException {
                    made.add("seek");
                    super.seek(position);
                }

                @Override
                public void readFully(long position, byte[] into) throws IOException {
                    made.add("fetch");
                    super.readFully(position, into);
                }

                @Override
                public void close() throws IOException {
                    made.add("close");
                    super.close();
                }
            };
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"t.txt", "t.csv"})
    void eachFurtherShortSliceOfAFileTakesOneRequest(String name, @TempDir java.nio.file.Path folder)
            throws IOException {
        String lines = IntStream.range(0, 100_000).mapToObj("%09d\n"::formatted).collect(Collectors.joining());
        TableScan scan = TableScan.all(new TableFixture(folder)
                .file(name, (name.endsWith("csv") ? "a        \n" : "000000000\n") + lines)
                .table(name, TableFixture.columns(Type.INT), "multiline=false"));
        Configuration conf = new Configuration();
        conf.setClass("fs.noted.impl", Requests.class, FileSystem.class);
        Path path = new Path("noted", null, folder.resolve(name).toString());
        DataFile file = new DataFile(path, 1_000_010, 0, scan.table().storage(), List.of());
        List<String> made = ((Requests) path.getFileSystem(conf)).made;

        List<String> rows = new ArrayList<>();
        Sink sink = Sink.of(batch -> rows.addAll(TableFixture.show(scan.schema(), batch)));
        try (TableReader reader = new TableReader(conf, scan, FAIL)) {
            reader.read(new FileSlice(file, 100_005, 10), sink);
            made.clear();
            reader.read(new FileSlice(file, 500_005, 10), sink);
            reader.read(new FileSlice(file, 900_005, 20), sink);
        }
        assertThat(rows).containsExactly("10000", "50000", "90000", "90001");
        assertThat(made).containsExactly("fetch", "fetch", "close");
    }
}
