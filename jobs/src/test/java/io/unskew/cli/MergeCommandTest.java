package io.unskew.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MergeCommandTest {
    @TempDir
    Path folder;

    private Path table;

    private record Result(int status, String out, String err) {}

    @BeforeEach
    void nameTheTable() {
        table = folder.resolve("t");
    }

    private static Result run(Object... words) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = new Unskew(out, new PrintStream(err, true, StandardCharsets.UTF_8))
                .run(Stream.of(words).map(Object::toString).toArray(String[]::new));
        return new Result(status, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
    }

    private static Result succeed(Object... words) {
        Result result = run(words);
        assertThat(result.status()).as(result.err()).isZero();
        return result;
    }

    private Result merge(Object... options) {
        return succeed(Stream.concat(Stream.of("merge", table, "--in-place"), Stream.of(options))
                .toArray());
    }

    private void refused(String cause, Object... options) throws IOException {
        Map<Path, FileTime> before = everything();
        Result result = run(Stream.concat(Stream.of("merge", table, "--in-place"), Stream.of(options))
                .toArray());
        assertThat(result.status()).isNotZero();
        assertThat(result.err()).contains(cause);
        assertThat(everything()).isEqualTo(before);
    }

    private Path write(String name, String text) throws IOException {
        Path file = table.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text, StandardCharsets.ISO_8859_1);
    }

    private static List<Path> files(Path root) throws IOException {
        try (Stream<Path> all = Files.walk(root)) {
            return all.filter(file -> Files.isRegularFile(file)
                            && !file.getFileName().toString().startsWith("_"))
                    .sorted()
                    .toList();
        }
    }

    /** Each data file as {@code folder:bytes}. */
    private static List<String> contents(Path root) throws IOException {
        List<String> contents = new ArrayList<>();
        for (Path file : files(root)) {
            contents.add(root.relativize(file.getParent()) + ":" + Files.readString(file, StandardCharsets.ISO_8859_1));
        }
        return contents;
    }

    private Map<Path, FileTime> everything() throws IOException {
        Map<Path, FileTime> times = new HashMap<>();
        try (Stream<Path> all = Files.walk(table)) {
            for (Path path : all.skip(1).toList()) {
                times.put(path, Files.getLastModifiedTime(path));
            }
        }
        return times;
    }

    @Test
    void foldersStayApartLargeFilesStayAndASecondRunTouchesNothing() throws IOException {
        write("ds=1/a", "1");
        write("ds=1/b", "2\r");
        write("ds=1/empty", "");
        Path large = write("ds=1/large", "3\n".repeat(40));
        write("ds=2/k=5/a", "4\n");
        write("ds=2/k=5/b", "5\n");
        Path lone = write("ds=3/a", "6");

        assertThat(merge("--target-size", 100).err()).contains("Before: 7 files", "After: 4 files");
        assertThat(contents(table))
                .containsExactly("ds=1:" + "3\n".repeat(40), "ds=1:1\n2\r\n", "ds=2/k=5:4\n5\n", "ds=3:6");
        assertThat(files(table)).contains(large, lone);

        Map<Path, FileTime> before = everything();
        assertThat(merge("--target-size", 100).err()).contains("Nothing to merge");
        assertThat(everything()).isEqualTo(before);
    }

    @Test
    void mixedLayoutsAreSortedOutInOneRun() throws IOException {
        List<String> rows = List.of("a\tb\n", "a\1b\n", "a\tb\tc\n", "a,b\n", "a,b,c\n");
        for (int file = 0; file < 30; file++) {
            write("f%02d".formatted(file), rows.get(file % rows.size()));
        }
        succeed("merge", table, "--output", folder.resolve("out"));
        assertThat(folder.resolve("out").toFile().list())
                .hasSize(rows.size() + 1)
                .doesNotContain("_table.sql");
        merge("--target-size", 60);
        assertThat(contents(table))
                .containsExactlyInAnyOrderElementsOf(
                        rows.stream().map(row -> ":" + row.repeat(6)).toList());
        Map<Path, FileTime> before = everything();
        merge("--target-size", 60);
        assertThat(everything()).isEqualTo(before);
    }

    @Test
    void csvKeepsOneHeaderForEachLayoutAndNoByteOrderMarkOrLaterTitle() throws IOException {
        write("a.csv", "\357\273\277id,\"two\nlines\"\r\n1,\"x\ny\"");
        write("b.csv", "Monday's report\n\nid,\"two\nlines\"\n2,z\n");
        write("c.csv", "id,\"two\nlines\"\n");
        write("d.csv", "other,id\nw,3\n");
        merge();
        assertThat(contents(table)).containsExactly(":other,id\nw,3\n", ":id,\"two\nlines\"\r\n1,\"x\ny\"\n2,z\n");
        assertThat(files(table)).allMatch(file -> file.toString().endsWith(".csv"));
    }

    @Test
    void aQuoteThatIsNeverClosedCannotSwallowTheNextFile() throws IOException {
        write("a.csv", "id,v\n1,\"x\n");
        write("b.csv", "id,v\n2,y\"\n");
        refused("a.csv", "--schema", "t=id int, v string");
    }

    @Test
    void headerAndFooterLinesAreKeptOnce() throws IOException {
        write("a", "id\n1\n2\nend");
        write("b", "id\n3\nend\n");
        merge("--read", "t.header=1", "--read", "t.footer=1");
        assertThat(contents(table)).containsExactly(":id\n1\n2\n3\nend\n");
    }

    @ParameterizedTest
    @CsvSource({"GBK,GBK,''", "UTF-16LE,UTF-8,\uFEFF", "UTF-16BE,UTF-16BE,''"})
    void otherCharsetsKeepTheirBytes(String charset, String declared, String mark) throws IOException {
        UnaryOperator<String> bytes =
                text -> new String((mark + text).getBytes(Charset.forName(charset)), StandardCharsets.ISO_8859_1);
        write("a", bytes.apply("1|\u5104"));
        write("b", bytes.apply("2|\u4e2d\n"));
        merge("--read", "t.charset=" + declared, "--read", "t.delimiter=|");
        assertThat(contents(table)).containsExactly(":" + bytes.apply("1|\u5104\n2|\u4e2d\n"));
    }

    @ParameterizedTest
    @CsvSource({
        "text,gzip",
        "text,bzip2",
        "text,snappy",
        "text,lz4",
        "text,zstd",
        "text,deflate",
        "csv,gzip",
        "avro,snappy",
        "parquet,zstd",
        "orc,zlib"
    })
    void everyFormatAndCodecGivesTheSameRowsInOneFile(String format, String codec) throws IOException {
        for (int file = 1; file <= 2; file++) {
            Path rows = Files.writeString(folder.resolve("in.csv"), "id,v\n%d,x\n%d,y\n".formatted(file, -file));
            succeed("copy", rows, "--format", format, "--compression", codec, "--output", table, "--append");
        }
        merge();
        assertThat(files(table)).hasSize(1);
        assertThat(succeed("copy", table).out()).isEqualTo("id\tv\n1\tx\n-1\ty\n2\tx\n-2\ty\n");
    }

    @Test
    void whereAndOlderThanLeaveTheRestAndExplainLeavesAll() throws IOException {
        for (String name : List.of("ds=1/a", "ds=1/b", "ds=2/a", "ds=2/b")) {
            Files.setLastModifiedTime(write(name, "old\n"), FileTime.fromMillis(0));
        }
        write("ds=2/c", "new\n");
        Map<Path, FileTime> before = everything();
        assertThat(merge("--explain").out()).contains("ds=1: 2 files", "ds=2: 3 files", "into 2 files");
        assertThat(everything()).isEqualTo(before);

        assertThat(merge("--where", "ds = latest(ds)", "--older-than", "1h").err())
                .contains("recent: 1 file");
        assertThat(contents(table)).containsExactly("ds=1:old\n", "ds=1:old\n", "ds=2:new\n", "ds=2:old\nold\n");
        refused("use only ds", "--where", "_c0 = 'old'");
        refused("30m", "--older-than", "5");
    }

    @Test
    void filesOfDifferentModesStayApartAndKeepThem() throws IOException {
        for (String name : List.of("a", "b", "c", "d")) {
            String mode = name.compareTo("c") < 0 ? "rw-------" : "rw-rw-r--";
            Files.setPosixFilePermissions(write(name, mode + "\n"), PosixFilePermissions.fromString(mode));
        }
        merge();
        assertThat(files(table)).hasSize(2);
        for (Path file : files(table)) {
            assertThat(Files.readAllLines(file))
                    .hasSize(2)
                    .containsOnly(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
        }
    }

    @Test
    void anOutputGetsEveryRowAndTheInputStays() throws IOException {
        write("ds=1/a", "1\n");
        write("ds=1/b", "2\n");
        write("ds=2/a", "3\n");
        Map<Path, FileTime> before = everything();
        Path out = folder.resolve("out");
        succeed("merge", table, "--output", out);
        assertThat(contents(out)).containsExactly("ds=1:1\n2\n", "ds=2:3\n");
        assertThat(out.resolve("_table.sql")).exists();
        assertThat(run("merge", table, "--output", out).err()).contains("exists");
        succeed("merge", table, "--output", out, "--overwrite", "--where", "ds = 2");
        assertThat(contents(out)).containsExactly("ds=1:1\n2\n", "ds=2:3\n");
        assertThat(everything()).isEqualTo(before);
    }

    @Test
    void bucketsAreRefusedUnlessTheUserOrADefinitionSaysThatThereAreNone() throws IOException {
        write("000000_0", "1\n");
        write("000001_0", "2\n");
        refused("--not-bucketed", "--schema", "t=id int");
        Path ddl = folder.resolve("t.sql");
        Files.writeString(ddl, "CREATE TABLE t (id int) CLUSTERED BY (id) INTO 2 BUCKETS LOCATION '" + table + "'");
        refused("is bucketed", "--ddl", ddl, "--not-bucketed");
        Files.writeString(ddl, "CREATE TABLE t (id int) LOCATION '" + table + "'");
        merge("--ddl", ddl);
        assertThat(contents(table)).containsExactly(":1\n2\n");
    }

    @Test
    void aTableWithALogAndAnObjectStoreAreRefusedByName() throws IOException {
        write("a", "1\n");
        write("_delta_log/0.json", "{}");
        refused("Delta");
        assertThat(run("merge", "store://bucket/t", "--in-place").err()).contains("object store");
        assertThat(run("merge", table).status()).isEqualTo(Unskew.WRONG_USAGE);
    }
}
