package io.unskew.table.avro;

import io.unskew.data.Field;
import io.unskew.data.Type;
import io.unskew.table.columnar.ColumnarFormat;
import io.unskew.table.columnar.DecimalBytes;
import io.unskew.table.columnar.StoredTime;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.avro.Schema;

/** The Hive types of an Avro schema. One instance walks one schema, and counts what it meets. */
final class AvroTypes {
    private static final String LOGICAL_TYPE = "logicalType";

    private final Set<String> openRecords = new HashSet<>();
    private int columns;

    /** Returns the one branch of a union that is not null, or else the schema itself. */
    static Schema withoutNull(Schema schema) {
        if (!schema.isUnion()) {
            return schema;
        }
        List<Schema> branches = schema.getTypes().stream()
                .filter(branch -> branch.getType() != Schema.Type.NULL)
                .toList();
        return branches.size() > 1
                ? schema
                : branches.isEmpty() ? schema.getTypes().getFirst() : branches.getFirst();
    }

    static String logicalType(Schema schema) {
        return Objects.requireNonNullElse(schema.getProp(LOGICAL_TYPE), "");
    }

    /** Returns how many of a timestamp's units make a second, or 0 for any other logical type. */
    static long unitsPerSecond(String logicalType) {
        return switch (logicalType) {
            case "timestamp-millis", "local-timestamp-millis" -> 1_000;
            case "timestamp-micros", "local-timestamp-micros" -> 1_000_000;
            case "timestamp-nanos", "local-timestamp-nanos" -> StoredTime.NANOS;
            default -> 0;
        };
    }

    Type of(Schema declared, int nesting) {
        Schema schema = withoutNull(declared);
        // A named record counts each time that it is used, or a short schema could spell an endless type.
        ColumnarFormat.checkLimits(nesting, ++columns);
        String logical = logicalType(schema);
        return switch (schema.getType()) {
            case NULL -> Type.VOID;
            case BOOLEAN -> Type.BOOLEAN;
            case INT -> logical.equals("date") ? Type.DATE : Type.INT;
            case LONG -> unitsPerSecond(logical) > 0 ? Type.TIMESTAMP : Type.BIGINT;
            case FLOAT -> Type.FLOAT;
            case DOUBLE -> Type.DOUBLE;
            case ENUM -> Type.STRING;
            case STRING ->
                switch (logical) {
                    case "char" -> Type.character(number(schema, "maxLength"));
                    case "varchar" -> Type.varchar(number(schema, "maxLength"));
                    default -> Type.STRING;
                };
            case BYTES, FIXED ->
                logical.equals("decimal")
                        ? DecimalBytes.type(number(schema, "precision"), number(schema, "scale"))
                        : Type.BINARY;
            case ARRAY -> Type.nested("array<" + of(schema.getElementType(), nesting + 1) + ">");
            case MAP -> Type.nested("map<string," + of(schema.getValueType(), nesting + 1) + ">");
            case UNION ->
                Type.nested(schema.getTypes().stream()
                        .filter(branch -> branch.getType() != Schema.Type.NULL)
                        .map(branch -> of(branch, nesting + 1).sql())
                        .collect(Collectors.joining(",", "uniontype<", ">")));
            case RECORD -> struct(schema, nesting);
        };
    }

    private Type struct(Schema record, int nesting) {
        // Hive has no type for a record that holds itself.
        if (!openRecords.add(record.getFullName())) {
            return Type.BINARY;
        }
        String fields = record.getFields().stream()
                .map(field -> field.name() + ":" + of(field.schema(), nesting + 1))
                .collect(Collectors.joining(",", "struct<", ">"));
        openRecords.remove(record.getFullName());
        return Type.nested(fields);
    }

    /** Returns the nullable field as which a column is written. */
    static Schema.Field field(Field column, String timestampType) {
        Schema nullable = Schema.createUnion(
                Schema.create(Schema.Type.NULL), written(ColumnarFormat.writtenType(column), timestampType));
        return new Schema.Field(column.name(), nullable, null, Schema.Field.NULL_DEFAULT_VALUE);
    }

    private static Schema written(Type type, String timestampType) {
        return switch (type.kind()) {
            case BOOLEAN -> Schema.create(Schema.Type.BOOLEAN);
            case VOID, TINYINT, SMALLINT, INT -> Schema.create(Schema.Type.INT);
            case BIGINT -> Schema.create(Schema.Type.LONG);
            case FLOAT -> Schema.create(Schema.Type.FLOAT);
            case DOUBLE -> Schema.create(Schema.Type.DOUBLE);
            case STRING -> Schema.create(Schema.Type.STRING);
            case BINARY, NESTED -> Schema.create(Schema.Type.BYTES);
            case DATE -> logical(Schema.Type.INT, "date");
            case TIMESTAMP -> logical(Schema.Type.LONG, timestampType);
            case CHAR, VARCHAR -> {
                Schema text = logical(Schema.Type.STRING, type.kind().name().toLowerCase(Locale.ROOT));
                text.addProp("maxLength", type.precision());
                yield text;
            }
            case DECIMAL -> {
                Schema decimal = logical(Schema.Type.BYTES, "decimal");
                decimal.addProp("precision", type.precision());
                decimal.addProp("scale", type.scale());
                yield decimal;
            }
        };
    }

    private static Schema logical(Schema.Type stored, String name) {
        Schema schema = Schema.create(stored);
        schema.addProp(LOGICAL_TYPE, name);
        return schema;
    }

    /** Some writers quote their numbers. */
    private static int number(Schema schema, String property) {
        return Integer.parseInt(Objects.toString(schema.getObjectProp(property), "0"));
    }
}
