package io.unskew.sql;

import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.data.ValueText;
import io.unskew.expr.Expr;
import io.unskew.sql.HiveParser.ColumnContext;
import io.unskew.sql.HiveParser.ColumnsContext;
import io.unskew.sql.HiveParser.CreateTableContext;
import io.unskew.sql.HiveParser.ExprContext;
import io.unskew.sql.HiveParser.MemberContext;
import io.unskew.sql.HiveParser.NameContext;
import io.unskew.sql.HiveParser.NamesContext;
import io.unskew.sql.HiveParser.PropertiesContext;
import io.unskew.sql.HiveParser.SkewContext;
import io.unskew.sql.HiveParser.StatementContext;
import io.unskew.sql.HiveParser.StringContext;
import io.unskew.sql.HiveParser.TypeContext;
import io.unskew.table.Table;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Reads the parts of HiveQL that mean the same without any table: names, types, literals and table definitions. */
public final class Syntax {
    private Syntax() {}

    public static StatementContext statement(Fragment text) {
        return Parsing.parse(text, HiveParser::wholeStatement).statement();
    }

    /** Reads {@code id bigint, name string}. */
    public static Schema schema(String text) {
        return schema(Parsing.parse(Fragment.of(text, "--schema"), HiveParser::wholeSchema)
                .columns());
    }

    /** Reads {@code -99, 'x', ('s1', 1)}. */
    public static List<List<Expr.Literal>> literals(String text) {
        return Parsing.parse(Fragment.of(text, "--hot-keys"), HiveParser::wholeExprs).exprs().expr().stream()
                .map(Literals::tuple)
                .toList();
    }

    /** Reads what follows SKEWED BY. */
    public static Table.Skew skew(String text) {
        return skew(Parsing.parse(Fragment.of(text, "--skewed-by"), HiveParser::wholeSkew)
                .skew());
    }

    public static List<CreateTable> createTables(String ddl) {
        return createTables(ddl, "");
    }

    /**
     * Reads a file of table definitions. USE names the database of those after it, and the statements that often
     * surround them (SET, DROP TABLE, CREATE DATABASE, MSCK and ANALYZE) are passed over.
     *
     * @param origin the file's name, for messages
     */
    public static List<CreateTable> createTables(String ddl, String origin) {
        List<CreateTable> tables = new ArrayList<>();
        String database = null;
        for (Fragment fragment : Fragment.split(ddl, origin)) {
            if (fragment.isSetting()) {
                continue;
            }
            HiveParser.WholeDefinitionsContext definitions = Parsing.parse(fragment, HiveParser::wholeDefinitions);
            StatementContext statement = definitions.statement();
            List<CreateTableContext> nodes = new ArrayList<>(definitions.createTable());
            switch (statement) {
                case HiveParser.CreateTableStatementContext create -> nodes.addFirst(create.createTable());
                case HiveParser.UseContext use -> database = name(use.name()).toLowerCase(Locale.ROOT);
                case HiveParser.DropContext _,
                        HiveParser.CreateDatabaseContext _,
                        HiveParser.RepairContext _,
                        HiveParser.AnalyzeContext _ -> {}
                default ->
                    throw SqlException.at(statement, "expected CREATE TABLE. Run other statements with `unskew sql`.");
            }
            for (CreateTableContext node : nodes) {
                CreateTable table = declared(node);
                boolean named = table.name().database() != null;
                tables.add(
                        named
                                ? table
                                : table.withName(
                                        new TableName(database, table.name().table())));
            }
        }
        return tables;
    }

    private static CreateTable declared(CreateTableContext node) {
        if (node.query() != null || node.like != null) {
            throw SqlException.at(
                    node, "a declared table lists its columns. Run CREATE TABLE with AS or LIKE through `unskew sql`.");
        }
        return CreateTable.of(node);
    }

    public static String name(NameContext node) {
        return Sql.unquoteName(node.getStart().getText());
    }

    public static List<String> names(NamesContext node) {
        return node.name().stream().map(Syntax::name).toList();
    }

    public static String string(StringContext node) {
        StringBuilder text = new StringBuilder();
        node.STRING().forEach(part -> text.append(Sql.unquoteString(part.getText())));
        return text.toString();
    }

    public static Table.Skew skew(SkewContext node) {
        List<String> columns = node.names() != null ? names(node.names()) : List.of(name(node.name()));
        List<List<String>> values = new ArrayList<>();
        for (ExprContext tuple : node.exprs().expr()) {
            List<String> texts = new ArrayList<>();
            for (Expr.Literal literal : Literals.tuple(tuple)) {
                if (literal.value() == null) {
                    throw SqlException.at(
                            tuple, "NULL cannot be a skewed value. Leave it out: null keys never pile up.");
                }
                texts.add(ValueText.print(literal.type(), literal.value()));
            }
            if (texts.size() != columns.size()) {
                throw SqlException.at(
                        tuple,
                        "%s needs one value for each of (%s)."
                                .formatted(Trees.text(tuple), String.join(", ", columns)));
            }
            values.add(texts);
        }
        return new Table.Skew(columns, values, node.DIRECTORIES() != null);
    }

    static Map<String, String> properties(@Nullable PropertiesContext node) {
        Map<String, String> properties = new LinkedHashMap<>();
        if (node != null) {
            node.property().forEach(pair -> properties.put(string(pair.string(0)), string(pair.string(1))));
        }
        return properties;
    }

    static long count(Token number, long most) {
        try {
            long count = Long.parseLong(number.getText());
            if (count <= most) {
                return count;
            }
        } catch (NumberFormatException _) {
            // Reported below, like a number that is too large.
        }
        throw SqlException.at(number, "expected a whole number of at most %d.".formatted(most));
    }

    public static Schema schema(ColumnsContext node) {
        List<Field> fields = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        for (ColumnContext column : node.column()) {
            String name = name(column.name(0));
            if (!seen.add(name.toLowerCase(Locale.ROOT))) {
                throw SqlException.at(column, "column %s is listed twice.".formatted(name));
            }
            fields.add(new Field(name, type(column.type())));
        }
        return new Schema(fields);
    }

    static Type type(TypeContext node) {
        return SqlException.blaming(node, () -> resolve(node));
    }

    private static Type resolve(TypeContext node) {
        String name = name(node.name()).toLowerCase(Locale.ROOT);
        List<Integer> sizes = node.NUMBER().stream()
                .map(size -> (int) count(size.getSymbol(), Integer.MAX_VALUE))
                .toList();
        if (!node.member().isEmpty()
                && List.of("array", "map", "struct", "uniontype").contains(name)) {
            return Type.nested(
                    node.member().stream().map(Syntax::member).collect(Collectors.joining(",", name + "<", ">")));
        }
        boolean decimal = name.equals("decimal") || name.equals("numeric");
        Type type = null;
        if (node.member().isEmpty() && sizes.isEmpty()) {
            type = plainType(name);
        } else if (decimal && !sizes.isEmpty()) {
            type = Type.decimal(sizes.getFirst(), sizes.size() == 1 ? 0 : sizes.getLast());
        } else if (sizes.size() == 1 && (name.equals("varchar") || name.equals("char"))) {
            type = name.equals("char") ? Type.character(sizes.getFirst()) : Type.varchar(sizes.getFirst());
        }
        if (type == null) {
            throw SqlException.at(
                    node,
                    ("%s is not a type. Use boolean, tinyint, smallint, int, bigint, float, double,"
                                    + " decimal(p,s), string, varchar(n), char(n), binary, date or timestamp.")
                            .formatted(Trees.text(node)));
        }
        return type;
    }

    /** Returns the type that a word names by itself. */
    static @Nullable Type plainType(String name) {
        return switch (name) {
            case "boolean" -> Type.BOOLEAN;
            case "tinyint" -> Type.TINYINT;
            case "smallint" -> Type.SMALLINT;
            case "int", "integer" -> Type.INT;
            case "bigint" -> Type.BIGINT;
            case "float", "real" -> Type.FLOAT;
            case "double" -> Type.DOUBLE;
            case "decimal", "numeric" -> Type.decimal(10, 0);
            case "string" -> Type.STRING;
            case "binary" -> Type.BINARY;
            case "date" -> Type.DATE;
            case "timestamp" -> Type.TIMESTAMP;
            case "void" -> Type.VOID;
            default -> null;
        };
    }

    private static String member(MemberContext node) {
        if (node.label == null) {
            return type(node.type()).sql();
        }
        String label = Sql.unquoteName(node.label.getText());
        return (label.matches("\\w+") ? label : Sql.quoteName(label)) + ":" + type(node.type());
    }
}
