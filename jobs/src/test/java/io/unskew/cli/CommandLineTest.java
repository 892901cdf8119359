package io.unskew.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandLineTest {
    @TempDir
    Path folder;

    private static Arguments parse(String line) {
        return CommandLine.parse(Terminal.words(line)).arguments();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '~', textBlock = """
                    jion a b => Did you mean join?
                    --select x copy => the command comes before --select
                    copy t --slect x => Did you mean --select?
                    copy t --sel x => no option --sel
                    copy t --on x => copy has no option --on
                    copy t --select => --select needs a value
                    copy t --select --where x => --select needs a value
                    copy t --where '' => --where is empty
                    copy t --overwrite=no => --overwrite takes no value
                    copy t --format xml => use one of text, csv, avro, parquet, orc
                    copy => copy needs a table
                    copy a b => takes one table
                    copy t --overwrite => --overwrite needs --output
                    copy t --format orc => --format needs --output
                    copy t --output o --overwrite --append => do not go together
                    copy t --output o --write colour=red => colour
                    copy t --reducers 0 => --reducers '0': use a whole number from 1
                    copy t --target-size big => such as 256MB
                    copy t --max-bad-rows 5 => needs --bad-rows
                    copy t --bad-rows skip --max-bad-rows 101% => from 0% to 100%
                    copy t --time-zone Mars/Olympus => Asia/Shanghai
                    copy t --report r.txt => .html or .json
                    copy t --ddl /dev/null --define x => NAME=VALUE
                    copy t --metastore localhost => thrift://HOST:PORT
                    copy t --warehouse w --metastore thrift://localhost => do not go together
                    copy t --schema 't=id' => --schema
                    copy t --hot-keys "'open" => --hot-keys
                    copy t -D novalue => KEY=VALUE
                    copy t --where "city='S\ufffd\ufffdo'" => LC_ALL=C.UTF-8
                    """)
    void wrongUsageExitsTwoAndNamesTheWayOut(String line, String message) {
        Terminal.Result result = new Terminal(folder).run(line);

        assertThat(result.error(Unskew.WRONG_USAGE)).contains(message).hasLineCount(1);
        assertThat(result.out()).isEmpty();
    }

    @Test
    void aValueIsKeptAsTypedEvenWhenItLooksLikeAnOption() {
        Arguments arguments = parse("sort t --order-by -h --select -Dx --where '\"a\" = \"b\"' --hot-keys=-99 -- -t");

        assertThat(arguments.options())
                .extracting(Arguments.Given::value)
                .containsExactly("-h", "-Dx", "\"a\" = \"b\"", "-99");
        assertThat(arguments.operands()).containsExactly("t", "-t");
    }

    @Test
    void genericOptionsGoBeforeOrAfterTheCommand() throws IOException {
        Path site = Files.writeString(
                folder.resolve("site.xml"),
                "<configuration><property><name>c</name><value>3</value></property></configuration>");
        CommandLine line = CommandLine.parse(
                Terminal.words("-D a=1 copy -Db=x=y t -conf " + site + " -D mapred.reduce.tasks=5 -fs file:///"));
        Configuration conf = new Configuration();

        line.applyGenericOptions(conf);

        assertThat(Stream.of("a", "b", "c").map(conf::get)).containsExactly("1", "x=y", "3");
        assertThat(line.arguments().operands()).containsExactly("t");
        assertThat(RunArguments.parse(line).tuning().reducers()).isEqualTo(5);
    }

    @ParameterizedTest
    @CsvSource({"256MB,256000000", "256MiB,268435456", "1.5g,1500000000", "100,100", "64kb,64000"})
    void sizesAreDecimalUnlessMarkedBinary(String typed, long bytes) {
        assertThat(parse("copy t --target-size " + typed).size(Flags.TARGET_SIZE))
                .hasValue(bytes);
    }

    @Test
    void namesInBackticksMayHoldCommas() {
        assertThat(parse("copy t --partition-by 'a, `b,c` ,`d``e`'").names(Flags.PARTITION_BY))
                .containsExactly("a", "b,c", "d`e");
    }

    @Test
    void helpOpensWithExamplesThatParseAndEndsWithTuning() {
        for (Command command : Commands.ALL) {
            String help = new Terminal(folder).run(command.name() + " --help").out();

            assertThat(help).startsWith("Examples:");
            command.flags().forEach(flag -> assertThat(help).contains(flag.toString()));
            if (command.flags().contains(Flags.REDUCERS)) {
                assertThat(help.lines()
                                .filter(line -> line.endsWith(":"))
                                .toList()
                                .getLast())
                        .startsWith("Tuning");
            }
            command.examples().stream()
                    .filter(example -> example.startsWith("unskew "))
                    .forEach(example -> assertThat(
                                    CommandLine.parse(Terminal.words(example.substring("unskew ".length())))
                                            .command())
                            .isSameAs(command));
        }
    }

    @Test
    void theManualListsEveryCommandAndSharedOption() throws IOException {
        String manual = Files.readString(Path.of("../docs/commands.md"));

        Commands.names().forEach(name -> assertThat(manual).contains("`" + name));
        Flags.all(new JoinCommand().flags(), Flags.GENERAL)
                .forEach(flag -> assertThat(manual).contains("`" + flag));
    }

    @ParameterizedTest
    @CsvSource({"unskew gr,groupby", "unskew -D a=b sort t --limit-,--limit-per-key", "unskew join --format p,parquet"})
    void bashCompletesCommandsOptionsAndChoices(String typed, String completed) throws Exception {
        String script = new Terminal(folder).run("completion").out()
                + "COMP_WORDS=(%s); COMP_CWORD=%d; _unskew; echo \"${COMPREPLY[@]}\""
                        .formatted(typed, Terminal.words(typed).size() - 1);

        Process bash = new ProcessBuilder("bash", "-c", script)
                .redirectErrorStream(true)
                .start();

        assertThat(new String(bash.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                .isEqualTo(completed + "\n");
    }
}
