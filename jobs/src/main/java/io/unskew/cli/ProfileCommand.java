package io.unskew.cli;

import io.unskew.data.UsageException;
import io.unskew.profile.FileSizes;
import io.unskew.profile.Keyed;
import io.unskew.profile.Pairing;
import io.unskew.profile.Profile;
import io.unskew.profile.Profiler;
import io.unskew.report.Page;
import io.unskew.report.ProfilePage;
import io.unskew.report.TextPage;
import io.unskew.run.Runner;
import io.unskew.sql.Clauses;
import io.unskew.sql.Relation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

final class ProfileCommand implements Command {
    private static final int MOST_KEYS_LISTED = 1000;
    private static final int KEYS_LISTED = 10;

    private static final Flag KEY =
            Flag.value("key", "EXPRS", "the key of one table; with no key, its files are profiled");
    private static final Flag TYPE = Flag.value("type", "TYPE", "inner (default), left, right, full, semi or anti");
    private static final Flag EXACT =
            Flag.toggle("exact", "counts every row with group-by jobs; the default is a sample");
    private static final Flag TOP = Flag.value("top", "N", "how many keys to list; default " + KEYS_LISTED);
    private static final Flag REDUCERS = Flag.value(
            "reducers",
            "N",
            "forecasts the load on this many; default " + Profiler.REDUCERS + ", fewer for a small table");
    private static final Flag EXPLAIN =
            Flag.toggle("explain", "prints the jobs that --exact would run").in(Flag.Section.RUN);

    @Override
    public String name() {
        return "profile";
    }

    @Override
    public String summary() {
        return "Shows a table's hot keys or small files, or what a join would give";
    }

    @Override
    public String usage() {
        return "TABLE [--key EXPRS] [OPTION...], or TABLE TABLE (--on EXPR | --using COLUMNS) [OPTION...]";
    }

    @Override
    public List<String> examples() {
        return List.of(
                "unskew profile log --key user_id --report skew.html",
                "unskew profile l=log u=users --on 'l.user_id = u.user_id' --type left",
                "unskew profile log --key 'user_id, url' --where \"ds = latest(ds)\" --exact",
                "unskew profile warehouse/log");
    }

    @Override
    public List<Flag> flags() {
        return Flags.all(
                List.of(KEY, Flags.ON, Flags.USING, TYPE, Flags.WHERE, EXACT, TOP, REDUCERS),
                Flags.TABLES,
                List.of(Flags.BAD_ROWS, Flags.MAX_BAD_ROWS, Flags.TARGET_SIZE, EXPLAIN, Flags.REPORT, Flags.TASK_JDK));
    }

    @Override
    public void run(Session session) throws IOException {
        Arguments arguments = session.arguments();
        boolean joins = arguments.has(Flags.ON) || arguments.has(Flags.USING);
        if (arguments.operands().size() != (joins ? 2 : 1)) {
            throw new UsageException("profile takes one table, or two with --on or --using, as in: "
                    + examples().get(joins ? 1 : 0));
        }
        arguments.refuseTogether(KEY, Flags.ON);
        arguments.refuseTogether(KEY, Flags.USING);
        if (joins) {
            join(session);
            return;
        }
        arguments.requireFor(TYPE, Flags.ON);
        if (arguments.has(KEY)) {
            key(session);
            return;
        }
        Stream.of(EXACT, TOP, REDUCERS, EXPLAIN).forEach(flag -> arguments.requireFor(flag, KEY));
        Clauses.Source source = session.source();
        Profile files = FileSizes.of(
                session.conf(),
                source.alias(),
                MergeCommand.scan(session, source),
                session.runOptions().targetSize(),
                session.progress()::note);
        show(session, files, next(arguments, "merge", List.of("--in-place"), List.of(Flags.TARGET_SIZE)));
    }

    private static void key(Session session) throws IOException {
        Arguments arguments = session.arguments();
        String key = arguments.value(KEY).orElseThrow();
        Clauses.Source source = session.source();
        Relation rows = Clauses.from(
                List.of(source), List.of(), arguments.value(Flags.WHERE).orElse(null), session.catalog());
        Keyed table = Keyed.of(source, rows.plan(), rows.exprs(key));
        String next = next(
                arguments,
                "groupby",
                List.of("--by", key, "--select", key + ", count(*)", "--output", "counts"),
                List.of(Flags.BAD_ROWS, Flags.MAX_BAD_ROWS));
        if (counts(arguments)) {
            count(session, profiler(session).count(table), next);
        } else {
            show(session, profiler(session).sample(table), next);
        }
    }

    private static void join(Session session) throws IOException {
        Arguments arguments = session.arguments();
        List<Clauses.JoinClause> clauses = new JoinCommand().joins(arguments);
        List<Clauses.Source> sources = session.sources();
        Relation rows =
                Clauses.from(sources, clauses, arguments.value(Flags.WHERE).orElse(null), session.catalog());
        Pairing join = Pairing.of(sources, rows.plan());
        String next = next(
                arguments,
                "join",
                List.of("--output", "joined"),
                List.of(Flags.ON, Flags.USING, TYPE, Flags.BAD_ROWS, Flags.MAX_BAD_ROWS));
        if (counts(arguments)) {
            count(session, profiler(session).count(join), next);
        } else {
            show(session, profiler(session).sample(join), next);
        }
    }

    private static boolean counts(Arguments arguments) {
        return arguments.has(EXACT) || arguments.has(EXPLAIN);
    }

    private static Profiler profiler(Session session) throws IOException {
        int top = (int) session.arguments().count(TOP, 1, MOST_KEYS_LISTED).orElse(KEYS_LISTED);
        return new Profiler(session.cluster(), session.runOptions(), top);
    }

    private static void count(Session session, Profiler.Count count, String next) throws IOException {
        if (session.arguments().has(EXPLAIN)) {
            session.explain(count.options(), count.writes());
            return;
        }
        session.record(new Runner(session.cluster(), count.options()).run(count.writes()));
        show(session, count.profile().get(), next);
    }

    private static void show(Session session, Profile profile, String next) {
        List<Page.Part> parts = ProfilePage.parts(profile, next);
        TextPage.lines(parts).forEach(session::println);
        session.record(new ReportFile.Profiled(profile, parts));
    }

    /** Returns another command on the same rows. Hadoop's generic options are left out, as they may hold secrets. */
    private static String next(Arguments arguments, String command, List<String> added, List<Flag> kept) {
        List<Flag> carried = Flags.all(kept, Flags.TABLES, List.of(Flags.WHERE, Flags.TASK_JDK));
        List<String> words = new ArrayList<>(List.of("unskew", command));
        boolean looksLikeOption = arguments.operands().stream().anyMatch(operand -> operand.startsWith("-"));
        words.addAll(looksLikeOption ? List.of() : arguments.operands());
        for (Arguments.Given given : arguments.options()) {
            if (carried.contains(given.flag())) {
                words.addAll(List.of(given.flag().toString(), given.value()));
            }
        }
        words.addAll(added);
        if (looksLikeOption) {
            words.add("--");
            words.addAll(arguments.operands());
        }
        return ShellLine.of(words);
    }
}
