package io.unskew.cli;

import static io.unskew.cli.Flag.Section.RUN;
import static io.unskew.cli.Flag.toggle;
import static io.unskew.cli.Flag.value;

import io.unskew.cli.Flag.Section;
import io.unskew.plan.Tuning;
import java.util.ArrayList;
import java.util.List;

/** The options that several commands share. */
final class Flags {
    static final Flag SELECT = value("select", "EXPRS", "the columns of the result; default *");
    static final Flag WHERE = value("where", "EXPR", "keeps the rows for which it is true");
    static final Flag DISTINCT = toggle("distinct", "removes repeated rows");
    static final Flag BY =
            value("by", "EXPRS", "group keys; each further --by starts a grouping with its own --select and --output");
    static final Flag HAVING = value("having", "EXPR", "keeps the groups for which it is true");
    static final Flag ORDER_BY = value("order-by", "KEYS", "a total order, as in 'amount DESC, ts'");
    static final Flag LIMIT = value("limit", "N", "keeps the first N rows");
    static final Flag DISTRIBUTE_BY = value("distribute-by", "EXPRS", "keeps the rows of each key in one file");
    static final Flag SORT_BY = value("sort-by", "KEYS", "the order within each file");
    static final Flag LIMIT_PER_KEY = value("limit-per-key", "N", "keeps the first N rows of each --distribute-by key");
    static final Flag ON = value("on", "EXPR", "the join condition; one for each table after the first")
            .repeatable();
    static final Flag USING =
            value("using", "COLUMNS", "joins on columns of the same name").repeatable();

    static final Flag OUTPUT = value(
                    "output", "TARGET", "a folder, a declared table, or one .csv or .tsv file; default standard output")
            .shortName("o")
            .in(Section.OUTPUT);
    static final Flag OVERWRITE = toggle("overwrite", "replaces the target, or only the partitions written")
            .in(Section.OUTPUT);
    static final Flag APPEND = toggle("append", "adds to the target").in(Section.OUTPUT);
    static final Flag FORMAT = value("format", "NAME", "default: the target's, else the largest input's")
            .choices("text", "csv", "avro", "parquet", "orc")
            .in(Section.OUTPUT);
    static final Flag COMPRESSION = value("compression", "CODEC", "such as none, gzip, bzip2, snappy, lz4 or zstd")
            .in(Section.OUTPUT);
    static final Flag WRITE = value(
                    "write", "KEY=VALUE", "sets delimiter, header, charset, null, escape, quote, or formulas=keep")
            .repeatable()
            .in(Section.OUTPUT);
    static final Flag PARTITION = value("partition", "COLUMN=VALUE", "writes one named partition")
            .repeatable()
            .in(Section.OUTPUT);
    static final Flag PARTITION_BY = value("partition-by", "COLUMNS", "writes as many partitions as the rows name")
            .in(Section.OUTPUT);
    static final Flag SKEWED_BY = value("skewed-by", "CLAUSE", "a folder for each listed value, as in 'key ON (1, 5)'")
            .in(Section.OUTPUT);

    static final Flag SCHEMA = value("schema", "ALIAS=COLUMNS", "a table's columns, as in 'log=id bigint, url string'")
            .repeatable()
            .in(Section.TABLES);
    static final Flag READ = value(
                    "read", "ALIAS.KEY=VALUE", "sets format, delimiter, header, charset, null, escape, quote or footer")
            .repeatable()
            .in(Section.TABLES);
    static final Flag DDL =
            value("ddl", "FILE", "Hive CREATE TABLE statements").repeatable().in(Section.TABLES);
    static final Flag DEFINE = value("define", "NAME=VALUE", "fills ${NAME} in DDL and in scripts")
            .repeatable()
            .in(Section.TABLES);
    static final Flag WAREHOUSE = value("warehouse", "DIR", "a folder of tables, in place of a Metastore")
            .in(Section.TABLES);
    static final Flag METASTORE = value("metastore", "URI", "thrift://HOST:PORT; default from hive-site.xml")
            .in(Section.TABLES);
    static final Flag TIME_ZONE = value("time-zone", "ZONE", "of files that do not record their writer's; default UTC")
            .in(Section.TABLES);

    static final Flag BAD_ROWS = value(
                    "bad-rows", "POLICY", "stop (the default), read as Hive does, or set aside in _rejected")
            .choices("fail", "null", "skip")
            .in(RUN);
    static final Flag MAX_BAD_ROWS =
            value("max-bad-rows", "N|N%", "fails past this many bad rows").in(RUN);
    static final Flag TARGET_SIZE = value("target-size", "SIZE", "small files are merged up to this; default 256MB")
            .in(RUN);
    static final Flag EXPLAIN = toggle("explain", "prints the plan and its reasons, and writes no table")
            .in(RUN);
    static final Flag REPORT = value("report", "FILE", "describes the run: .html for people, .json for programs")
            .in(RUN);
    static final Flag TASK_JDK = value(
                    "task-jdk", "PATH", "Java 25 for a cluster's tasks: a folder on every node, or an archive")
            .in(RUN);
    static final Flag QUIET = toggle("quiet", "no progress and no summary").in(RUN);
    static final Flag VERBOSE =
            toggle("verbose", "Hadoop's log, and stack traces").in(RUN);
    static final Flag HELP = toggle("help", "this text").shortName("h").in(RUN);

    static final Flag REDUCERS = value("reducers", "N", "default: from the input's size; leaves small files unmerged")
            .in(Section.TUNING);
    static final Flag MAX_REDUCERS =
            value("max-reducers", "N", "default " + Tuning.AUTO.maxReducers()).in(Section.TUNING);
    static final Flag STRATEGY = value("strategy", "NAME", "map and shuffle are for joins, the phases for group-by")
            .choices("auto", "map", "shuffle", "one-phase", "two-phase")
            .in(Section.TUNING);
    static final Flag SKEW = value("skew", "MODE", "off is plain hashing, to compare with")
            .choices("auto", "off")
            .in(Section.TUNING);
    static final Flag HOT_KEYS = value(
                    "hot-keys", "LITERALS", "keys to salt over all reducers, whatever the sample says")
            .in(Section.TUNING);
    static final Flag SEED =
            value("seed", "N", "repeats a run's rand() and salts").in(Section.TUNING);

    static final List<Flag> GROUPS = List.of(BY, HAVING);
    static final List<Flag> ORDERS = List.of(ORDER_BY, LIMIT, DISTRIBUTE_BY, SORT_BY, LIMIT_PER_KEY);
    static final List<Flag> OUTPUTS =
            List.of(OUTPUT, OVERWRITE, APPEND, FORMAT, COMPRESSION, WRITE, PARTITION, PARTITION_BY, SKEWED_BY);
    static final List<Flag> TABLES = List.of(SCHEMA, READ, DDL, DEFINE, WAREHOUSE, METASTORE, TIME_ZONE);
    static final List<Flag> RUNS = List.of(BAD_ROWS, MAX_BAD_ROWS, TARGET_SIZE, EXPLAIN, REPORT, TASK_JDK);
    static final List<Flag> TUNING = List.of(REDUCERS, MAX_REDUCERS, STRATEGY, SKEW, HOT_KEYS, SEED);
    static final List<Flag> GENERAL = List.of(QUIET, VERBOSE, HELP);

    private Flags() {}

    @SafeVarargs
    static List<Flag> all(List<Flag>... groups) {
        List<Flag> flags = new ArrayList<>();
        for (List<Flag> group : groups) {
            flags.addAll(group);
        }
        return flags;
    }
}
