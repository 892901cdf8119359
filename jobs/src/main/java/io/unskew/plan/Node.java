package io.unskew.plan;

import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.expr.Expr;
import io.unskew.expr.Exprs;
import io.unskew.stage.Step;
import io.unskew.stage.Steps;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A part of the work that is still to do. The planner rewrites nodes in place, so all who share one see the change. */
final class Node {
    Op op;
    List<Node> inputs;
    Schema schema;

    Node(Op op, List<Node> inputs, Schema schema) {
        this.op = op;
        this.inputs = inputs;
        this.schema = schema;
    }

    void become(Node other) {
        op = other.op;
        inputs = other.inputs;
        schema = other.schema;
    }

    Node input() {
        return inputs.getFirst();
    }

    /** Adds a step that keeps the columns. An empty action leaves it out of explanations. */
    Node then(Step step, String action) {
        return then(step, action, schema);
    }

    Node then(Step step, String action, Schema result) {
        return new Node(new Op.Apply(step, action, ""), List.of(this), result);
    }

    Node project(List<Expr> exprs, Schema result) {
        return exprs.equals(Expr.columns(schema)) && result.equals(schema)
                ? this
                : then(new Steps.Project(exprs), "", result);
    }

    /** Whether mappers can compute it with no shuffle. */
    boolean streams() {
        return switch (op) {
            case Op.Read _ -> true;
            case Op.Apply _ -> input().streams();
            case Op.Union _ -> inputs.stream().allMatch(Node::streams);
            case Op.Shuffle _, Op.Broadcast _, Op.Write _ -> false;
        };
    }

    /** For a node that streams: each way from a dataset to it, without the steps that a sample leaves out. */
    List<Pipeline> pipelines() {
        if (op instanceof Op.Read(Dataset data)) {
            return List.of(new Pipeline(data, List.of()));
        }
        Stream<Pipeline> below = op instanceof Op.Apply
                ? input().pipelines().stream()
                : inputs.stream().flatMap(input -> input.pipelines().stream());
        if (op instanceof Op.Apply apply && !apply.step().optional()) {
            below = below.map(each -> new Pipeline(
                    each.data(),
                    Stream.concat(each.steps().stream(), Stream.of(apply.step()))
                            .toList()));
        }
        return below.toList();
    }

    /** Names the datasets that it comes from. */
    String label() {
        List<String> names = new Graph(List.of(this))
                .nodes().stream()
                        .flatMap(node ->
                                node.op instanceof Op.Read(Dataset data) ? Stream.of(data.name()) : Stream.empty())
                        .distinct()
                        .toList();
        return names.size() <= 3
                ? String.join(" + ", names)
                : "%s + %d more".formatted(names.getFirst(), names.size() - 1);
    }

    String sql(List<Expr> exprs) {
        return exprs.stream().map(expr -> Exprs.sql(expr, schema)).collect(Collectors.joining(", "));
    }

    static Schema unnamed(List<Type> types) {
        return new Schema(IntStream.range(0, types.size())
                .mapToObj(i -> new Field("_c" + i, types.get(i)))
                .toList());
    }
}
