package io.unskew.table.parquet;

import static java.util.Objects.requireNonNull;

import io.unskew.data.Type;
import io.unskew.table.columnar.ColumnarFormat;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;

/** A footer's flat list of schema elements as the tree that it spells. */
final class SchemaTree {
    /** @param leaf the position among the leaves of this node, or of its first descendant */
    record Node(SchemaElement element, List<Node> children, int leaf) {
        String name() {
            return requireNonNull(element.getName());
        }

        boolean isRepeated() {
            return element.getRepetition_type() == FieldRepetitionType.REPEATED;
        }

        boolean isPrimitive() {
            return element.isSetType() && children.isEmpty();
        }
    }

    private final List<Leaf> leaves = new ArrayList<>();
    private final List<Node> columns = new ArrayList<>();

    SchemaTree(FileMetaData footer) {
        Iterator<SchemaElement> rest = requireNonNull(footer.getSchema()).iterator();
        for (int left = rest.next().getNum_children(); left > 0; left--) {
            columns.add(node(rest, List.of(), 0, 0));
        }
    }

    private Node node(Iterator<SchemaElement> rest, List<String> parent, int repetition, int definition) {
        // An array or a map takes two levels of the tree, of which one repeats.
        ColumnarFormat.checkLimits(Math.max(parent.size() - repetition, repetition), leaves.size() + 1);
        SchemaElement element = rest.next();
        List<String> path = new ArrayList<>(parent);
        path.add(requireNonNull(element.getName()));
        Node node = new Node(element, new ArrayList<>(), leaves.size());
        int repeated = repetition + (node.isRepeated() ? 1 : 0);
        int defined = definition + (element.getRepetition_type() == FieldRepetitionType.REQUIRED ? 0 : 1);
        for (int left = element.getNum_children(); left > 0; left--) {
            node.children().add(node(rest, path, repeated, defined));
        }
        if (node.isPrimitive()) {
            leaves.add(Leaf.of(path, element, repeated, defined));
        }
        return node;
    }

    List<Leaf> leaves() {
        return leaves;
    }

    List<Node> columns() {
        return columns;
    }

    Type type(Node node) {
        return node.isRepeated() ? Type.nested("array<" + single(node) + ">") : single(node);
    }

    /** The type of one occurrence of a node. */
    private Type single(Node node) {
        if (node.isPrimitive()) {
            return LogicalTypes.of(leaves.get(node.leaf()));
        }
        ConvertedType kind = node.element().getConverted_type();
        if (node.children().size() == 1 && node.children().getFirst().isRepeated()) {
            Node entry = node.children().getFirst();
            List<Node> parts = entry.children();
            if (kind == ConvertedType.LIST) {
                // Older writers have no group between the list and its elements.
                boolean wrapped = parts.size() == 1
                        && !entry.name().equals("array")
                        && !entry.name().endsWith("_tuple");
                return Type.nested("array<" + (wrapped ? type(parts.getFirst()) : single(entry)) + ">");
            }
            if ((kind == ConvertedType.MAP || kind == ConvertedType.MAP_KEY_VALUE) && parts.size() == 2) {
                return Type.nested("map<" + type(parts.getFirst()) + "," + type(parts.getLast()) + ">");
            }
        }
        return Type.nested(node.children().stream()
                .map(child -> child.name() + ":" + type(child))
                .collect(Collectors.joining(",", "struct<", ">")));
    }
}
