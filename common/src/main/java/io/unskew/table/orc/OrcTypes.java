package io.unskew.table.orc;

import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.table.columnar.ColumnarFormat;
import java.util.List;
import java.util.Objects;
import org.apache.orc.OrcUtils;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.TypeUtils;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;

/** ORC's types, which are Hive's but for timestamps with a zone. */
final class OrcTypes {
    private OrcTypes() {}

    static void checkLimits(TypeDescription type, int nesting) {
        ColumnarFormat.checkLimits(nesting, type.getId());
        for (TypeDescription child : Objects.requireNonNullElse(type.getChildren(), List.<TypeDescription>of())) {
            checkLimits(child, nesting + 1);
        }
    }

    static Type of(TypeDescription type) {
        return switch (type.getCategory()) {
            case BOOLEAN -> Type.BOOLEAN;
            case BYTE -> Type.TINYINT;
            case SHORT -> Type.SMALLINT;
            case INT -> Type.INT;
            case LONG -> Type.BIGINT;
            case FLOAT -> Type.FLOAT;
            case DOUBLE -> Type.DOUBLE;
            case DECIMAL -> Type.decimal(type.getPrecision(), type.getScale());
            case STRING -> Type.STRING;
            // Spark and Trino allow longer ones than Hive does.
            case VARCHAR -> type.getMaxLength() > 65_535 ? Type.STRING : Type.varchar(type.getMaxLength());
            case CHAR -> type.getMaxLength() > 255 ? Type.STRING : Type.character(type.getMaxLength());
            case BINARY -> Type.BINARY;
            case DATE -> Type.DATE;
            case TIMESTAMP, TIMESTAMP_INSTANT -> Type.TIMESTAMP;
            default -> Type.nested(type.toString());
        };
    }

    static ColumnVector newVector(TypeDescription type, int rows) {
        return TypeUtils.createColumn(type, TypeDescription.RowBatchVersion.USE_DECIMAL64, rows);
    }

    static String attributes(TypeDescription type) {
        return OrcUtils.getOrcTypes(type).stream()
                .map(stored -> stored.getAttributesList().stream()
                        .map(pair -> pair.getKey() + "=" + pair.getValue())
                        .toList())
                .toList()
                .toString();
    }

    static TypeDescription describe(Schema columns) {
        TypeDescription row = TypeDescription.createStruct();
        for (Field column : columns.fields()) {
            row.addField(
                    column.name(),
                    TypeDescription.fromString(
                            ColumnarFormat.writtenType(column).sql()));
        }
        return row;
    }
}
