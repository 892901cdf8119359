package io.unskew.table.columnar;

import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.hadoop.fs.Path;

/** The columns of an undeclared table: each that any file has, in the order first seen, as wide as the widest. */
final class SchemaUnion {
    /** Each distinct schema, with the first file that has it. */
    private final Map<Schema, Path> schemas = new LinkedHashMap<>();

    void add(Path file, Schema columns) {
        schemas.putIfAbsent(columns, file);
    }

    Schema columns() {
        List<Field> fields = new ArrayList<>();
        List<Path> origins = new ArrayList<>();
        Map<String, Integer> positions = new HashMap<>();
        // Files without names come last, so that they line up with the names that the others give.
        List<Schema> ordered = schemas.keySet().stream()
                .sorted(Comparator.comparing(ColumnMapping::isAnonymous))
                .toList();
        for (Schema schema : ordered) {
            Path file = Objects.requireNonNull(schemas.get(schema));
            boolean anonymous = ColumnMapping.isAnonymous(schema);
            Set<String> seen = new HashSet<>();
            for (int at = 0; at < schema.size(); at++) {
                Field field = schema.field(at);
                String name = field.name().toLowerCase(Locale.ROOT);
                if (!seen.add(name)) {
                    throw new UnskewException(
                            "%s has two columns called %s, since names ignore case. Declare the one meant with --schema."
                                    .formatted(file, name));
                }
                int position = positions.getOrDefault(name, anonymous ? at : fields.size());
                if (position == fields.size()) {
                    positions.put(name, position);
                    fields.add(field);
                    origins.add(file);
                }
                Field known = fields.get(position);
                Type type = Conversions.wider(known.type(), field.type())
                        .orElseThrow(() -> new UnskewException(
                                "column %s is %s in %s but %s in %s. Declare it as string with --schema."
                                        .formatted(
                                                known.name(),
                                                known.type(),
                                                origins.get(position),
                                                field.type(),
                                                file)));
                fields.set(position, new Field(known.name(), type));
            }
        }
        return new Schema(fields);
    }
}
