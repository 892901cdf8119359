package io.unskew.cli;

import io.unskew.catalog.CatalogOptions;
import io.unskew.catalog.Locations;
import io.unskew.catalog.ReadOptions;
import io.unskew.catalog.Sources;
import io.unskew.data.Schema;
import io.unskew.data.UsageException;
import io.unskew.sql.Clauses;
import io.unskew.sql.CreateTable;
import io.unskew.sql.Syntax;
import io.unskew.sql.Variables;
import io.unskew.table.FileSystems;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A command's tables, as {@code [ALIAS=]SOURCE}, with the options that describe them. */
final class TableArguments {
    private static final String ALIAS = "(`(?:[^`]|``)+`|[\\p{L}_][\\p{L}\\p{N}_]*)";
    private static final Pattern OPERAND = Pattern.compile(ALIAS + "=(.+)", Pattern.DOTALL);
    private static final Pattern SCHEMA = Pattern.compile("\\s*(`(?:[^`]|``)+`|[^=`]+?)\\s*=(.*)", Pattern.DOTALL);

    private TableArguments() {}

    static CatalogOptions catalogOptions(Arguments arguments, Configuration conf) throws IOException {
        arguments.refuseTogether(Flags.WAREHOUSE, Flags.METASTORE);
        ReadOptions reading = readOptions(arguments);
        List<CreateTable> declared = new ArrayList<>();
        for (String file : arguments.values(Flags.DDL)) {
            String ddl = Variables.substitute(LocalFiles.readText(conf, file), arguments.pairs(Flags.DEFINE));
            declared.addAll(Syntax.createTables(ddl, file));
        }
        Optional<String> warehouse = arguments.value(Flags.WAREHOUSE);
        return new CatalogOptions(
                declared,
                warehouse.isPresent() ? Locations.resolve(conf, warehouse.get()) : null,
                arguments.value(Flags.METASTORE).orElse(null),
                reading);
    }

    /** Every alias is checked before any table is opened, so that a misspelled one is not reported as bad data. */
    static List<Clauses.Source> open(Arguments arguments, Configuration conf, Sources sources) throws IOException {
        SequencedMap<String, String> byAlias = new LinkedHashMap<>();
        Set<String> aliases = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (String operand : arguments.operands()) {
            Matcher named = OPERAND.matcher(operand);
            boolean hasAlias = named.matches() && !isPartitionFolder(conf, operand, named.group(2));
            String alias = hasAlias ? unquoted(named.group(1)) : sources.defaultAlias(operand);
            if (!aliases.add(alias)) {
                throw new UsageException("two tables go by the name %s. Give each its own, as in a=%s."
                        .formatted(alias, hasAlias ? named.group(2) : operand));
            }
            byAlias.put(alias, hasAlias ? named.group(2) : operand);
        }
        ReadOptions reading = readOptions(arguments);
        requireKnown(Flags.SCHEMA, reading.schemas().keySet(), aliases);
        requireKnown(Flags.READ, reading.options().keySet(), aliases);
        List<Clauses.Source> opened = new ArrayList<>();
        for (Map.Entry<String, String> table : byAlias.entrySet()) {
            opened.add(new Clauses.Source(table.getKey(), sources.open(table.getValue(), table.getKey())));
        }
        return opened;
    }

    static String unquoted(String name) {
        String bare = name.strip();
        return bare.length() > 1 && bare.startsWith("`") && bare.endsWith("`")
                ? bare.substring(1, bare.length() - 1).replace("``", "`")
                : bare;
    }

    private static ReadOptions readOptions(Arguments arguments) {
        Map<String, Schema> schemas = new HashMap<>();
        for (String text : arguments.values(Flags.SCHEMA)) {
            Matcher named = SCHEMA.matcher(text);
            String alias = named.matches() ? unquoted(named.group(1)).toLowerCase(Locale.ROOT) : ReadOptions.ANY_TABLE;
            if (schemas.put(alias, Flag.parsed(named.matches() ? named.group(2) : text, Syntax::schema)) != null) {
                throw Flags.SCHEMA.refuse(text, "that table has a --schema already");
            }
        }
        Map<String, Map<String, String>> options = new HashMap<>();
        arguments.pairs(Flags.READ).forEach((key, value) -> {
            int dot = key.lastIndexOf('.');
            String alias = dot < 0
                    ? ReadOptions.ANY_TABLE
                    : unquoted(key.substring(0, dot)).toLowerCase(Locale.ROOT);
            String name = key.substring(dot + 1).toLowerCase(Locale.ROOT);
            options.computeIfAbsent(alias, _ -> new HashMap<>()).put(name, FileOptions.value(name, value));
        });
        return new ReadOptions(
                schemas, options, zone(arguments).map(ZoneId::getId).orElse(null));
    }

    static Optional<ZoneId> zone(Arguments arguments) {
        Optional<String> name = arguments.value(Flags.TIME_ZONE);
        try {
            return name.map(ZoneId::of);
        } catch (DateTimeException e) {
            throw Flags.TIME_ZONE.refuse(name.orElseThrow(), "use a zone such as UTC, Asia/Shanghai or +08:00");
        }
    }

    private static void requireKnown(Flag flag, Set<String> named, Set<String> aliases) {
        for (String alias : named) {
            if (alias.equals(ReadOptions.ANY_TABLE) && aliases.size() > 1) {
                throw new UsageException(flag + " must say which table it is for: " + flag + " " + flag.valueName());
            }
            if (!alias.equals(ReadOptions.ANY_TABLE) && !aliases.contains(alias)) {
                throw new UsageException("%s names %s, but the tables here are %s. ALIAS=SOURCE gives a table its name."
                        .formatted(flag, alias, String.join(", ", aliases)));
            }
        }
    }

    /** {@code ds=2026-01-01} is a folder, not an alias, where that folder exists and the other reading does not. */
    private static boolean isPartitionFolder(Configuration conf, String operand, String source) throws IOException {
        if (Locations.isUri(source)) {
            return false;
        }
        Path whole = Locations.resolve(conf, operand);
        FileSystem fs = FileSystems.of(conf, whole);
        return fs.exists(whole) && !fs.exists(Locations.resolve(conf, source));
    }
}
