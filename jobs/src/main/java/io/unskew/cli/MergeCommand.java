package io.unskew.cli;

import io.unskew.catalog.Definitions;
import io.unskew.catalog.Locations;
import io.unskew.commit.Rewrite;
import io.unskew.data.Schema;
import io.unskew.data.UnskewException;
import io.unskew.data.UsageException;
import io.unskew.expr.Expr;
import io.unskew.expr.Exprs;
import io.unskew.merge.MergeOptions;
import io.unskew.merge.MergeReport;
import io.unskew.merge.SmallFileMerge;
import io.unskew.plan.Plan;
import io.unskew.report.Printable;
import io.unskew.run.RunReport;
import io.unskew.sql.Clauses;
import io.unskew.table.Destination;
import io.unskew.table.FileSystems;
import io.unskew.table.Table;
import io.unskew.table.TableDiscovery;
import io.unskew.table.TableScan;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

final class MergeCommand implements Command {
    private static final Flag IN_PLACE = Flag.toggle("in-place", "replaces the small files in the table itself");
    private static final Flag OLDER_THAN = Flag.value(
            "older-than", "AGE", "leaves files changed more recently, as in 30m, 2h or 7d; default: only open ones");
    private static final Flag NOT_BUCKETED =
            Flag.toggle("not-bucketed", "says that names like 000000_0 in an undeclared folder are not buckets");

    @Override
    public String name() {
        return "merge";
    }

    @Override
    public String summary() {
        return "Joins each partition's small files into files near a target size";
    }

    @Override
    public String usage() {
        return "TABLE (--in-place | --output DIR) [OPTION...]";
    }

    @Override
    public List<String> examples() {
        return List.of(
                "unskew merge warehouse/log --in-place",
                "unskew merge warehouse/log --in-place --where \"ds >= '2026-01-01'\" --older-than 2h",
                "unskew merge warehouse/log --output merged --target-size 1GB");
    }

    @Override
    public List<Flag> flags() {
        return Flags.all(
                List.of(IN_PLACE, Flags.WHERE, OLDER_THAN, NOT_BUCKETED, Flags.OUTPUT, Flags.OVERWRITE, Flags.APPEND),
                Flags.TABLES,
                List.of(Flags.TARGET_SIZE, Flags.EXPLAIN, Flags.REPORT, Flags.TASK_JDK));
    }

    @Override
    public void run(Session session) throws IOException {
        Arguments arguments = session.arguments();
        arguments.requireOneTable(name());
        arguments.refuseTogether(IN_PLACE, Flags.OUTPUT);
        Output output = Output.of(arguments);
        boolean inPlace = arguments.has(IN_PLACE);
        boolean explain = arguments.has(Flags.EXPLAIN);
        if (!inPlace && output.target() == null && !explain) {
            throw new UsageException("merge needs --in-place or --output DIR");
        }
        Duration age = arguments.value(OLDER_THAN).map(MergeCommand::age).orElse(Duration.ZERO);
        long targetSize = session.runOptions().targetSize();
        String operand = arguments.operands().getFirst();
        String path = operand.replaceFirst("^\\w+=", "");
        if (inPlace && Locations.isUri(path)) {
            Rewrite.requireAtomicRename(session.conf(), new Path(path));
        }
        Clauses.Source source = source(session, path);
        TableScan scan = scan(session, source);
        boolean notBucketed = arguments.has(NOT_BUCKETED) || isDeclared(session, source.table(), operand, path);
        MergeOptions options = new MergeOptions(targetSize, age, notBucketed);
        Destination.Folder destination =
                output.target() == null ? null : MergeOutput.of(session, output, source.table());
        Table written = destination == null ? source.table() : destination.table();
        List<RunReport.Phase> phases = new ArrayList<>();
        long start = System.nanoTime();
        MergeReport report;
        if (explain) {
            report = SmallFileMerge.explain(
                    session.conf(), scan, options, destination == null, session.progress()::note);
            MergeSummary.plan(report).forEach(line -> session.println(Printable.line(line)));
        } else {
            report = destination == null
                    ? SmallFileMerge.inPlace(session.cluster(), scan, options)
                    : SmallFileMerge.into(session.cluster(), scan, options, destination);
            if (destination != null) {
                session.catalog()
                        .written(
                                destination,
                                report.folders().stream()
                                        .map(MergeReport.Folder::name)
                                        .toList());
            }
            int files = report.folders().stream()
                    .mapToInt(folder -> folder.written().files())
                    .sum();
            session.produced(report.rows(), files, written.location());
            phases.add(new RunReport.Phase("merge", Duration.ofNanos(System.nanoTime() - start)));
            MergeSummary.result(report).forEach(session::say);
        }
        session.record(MergeSummary.asRun(source.table(), written, report, phases));
    }

    /** A bare folder needs no columns, so it is merged even if its files are too unlike for them to be inferred. */
    private static Clauses.Source source(Session session, String path) throws IOException {
        try {
            return session.source();
        } catch (UnskewException e) {
            Path folder = Locations.resolve(session.conf(), path);
            FileSystem system = FileSystems.of(session.conf(), folder);
            if (Flags.TABLES.stream().anyMatch(session.arguments()::has)
                    || !system.exists(folder)
                    || system.exists(new Path(folder, Definitions.FILE))) {
                throw e;
            }
            Table bare = TableDiscovery.discover(session.conf(), folder.getName(), folder, Schema.EMPTY, Map.of());
            return new Clauses.Source(
                    bare.name(),
                    new Table(
                            bare.name(),
                            bare.location(),
                            Schema.EMPTY,
                            bare.partitionColumns(),
                            bare.storage(),
                            true,
                            null,
                            0,
                            null));
        }
    }

    static TableScan scan(Session session, Clauses.Source source) throws IOException {
        Table table = source.table();
        Optional<String> where = session.arguments().value(Flags.WHERE);
        if (where.isEmpty()) {
            return TableScan.all(table);
        }
        Plan filtered = Clauses.from(List.of(source), List.of(), where.get(), session.environment())
                .plan();
        if (!(filtered instanceof Plan.Filter(Plan.Scan _, Expr condition))
                || !Exprs.deterministic(condition)
                || condition.inputs().stream()
                        .anyMatch(column -> column < table.columns().size())) {
            String known = String.join(", ", table.partitionColumns().names());
            throw Flags.WHERE.refuse(
                    where.get(),
                    "merge picks whole partitions, "
                            + (known.isEmpty() ? "and " + table.name() + " has none" : "so use only " + known));
        }
        return new TableScan(table, List.of(), condition);
    }

    /** Whether a definition could have said that the table is bucketed. {@code --schema} cannot. */
    private static boolean isDeclared(Session session, Table table, String operand, String path) throws IOException {
        Configuration conf = session.conf();
        Path location = table.location();
        boolean byName =
                !location.equals(Locations.resolve(conf, path)) && !location.equals(Locations.resolve(conf, operand));
        return byName
                || session.catalog().sources().declaredTarget(path).isPresent()
                || FileSystems.of(conf, location).exists(new Path(location, Definitions.FILE));
    }

    private static Duration age(String text) {
        Matcher age = Pattern.compile("(?i)0|(\\d{1,9}) *(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?)")
                .matcher(text.strip());
        if (!age.matches()) {
            throw OLDER_THAN.refuse(text, "use a number and a unit, such as 90s, 30m, 2h or 7d");
        }
        if (age.group(1) == null) {
            return Duration.ZERO;
        }
        long count = Long.parseLong(age.group(1));
        return switch (Character.toLowerCase(age.group(2).charAt(0))) {
            case 's' -> Duration.ofSeconds(count);
            case 'm' -> Duration.ofMinutes(count);
            case 'h' -> Duration.ofHours(count);
            default -> Duration.ofDays(count);
        };
    }
}
