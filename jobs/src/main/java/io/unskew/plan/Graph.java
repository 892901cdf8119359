package io.unskew.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The nodes below some roots at one moment, and who reads each. */
final class Graph {
    /** The reader's input number {@code index} is the node. */
    record Reader(Node node, int index) {}

    private final Map<Node, List<Reader>> readers = new HashMap<>();
    private final List<Node> nodes = new ArrayList<>();

    Graph(List<Node> roots) {
        roots.forEach(this::visit);
    }

    private void visit(Node node) {
        if (readers.putIfAbsent(node, new ArrayList<>()) != null) {
            return;
        }
        for (int index = 0; index < node.inputs.size(); index++) {
            visit(node.inputs.get(index));
            readers(node.inputs.get(index)).add(new Reader(node, index));
        }
        nodes.add(node);
    }

    /** Each node comes after its inputs. */
    List<Node> nodes() {
        return nodes;
    }

    List<Reader> readers(Node node) {
        return readers.getOrDefault(node, List.of());
    }
}
