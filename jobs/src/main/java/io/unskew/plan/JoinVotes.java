package io.unskew.plan;

import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.expr.AggregateCall;
import io.unskew.expr.Aggregates;
import io.unskew.expr.Expr;
import io.unskew.expr.Functions;
import io.unskew.join.JoinSpec;
import io.unskew.join.JoinTree;
import io.unskew.join.ReduceSideJoin;
import io.unskew.join.Salt;
import io.unskew.stage.BucketStep;
import io.unskew.stage.Steps;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;

/**
 * Finishes a salted join in which no single slice can tell whether a copied row stands alone. Rows that may be copied are
 * numbered, each slice votes for the copies that it would output, and a group-by keeps those with enough votes.
 */
final class JoinVotes {
    private static final Field ID = new Field("row_id", Type.BIGINT);
    private static final Field NEEDED = new Field("votes_needed", Type.BIGINT);

    private JoinVotes() {}

    /** @param tables the join's two inputs, by tag */
    static Node counted(
            JoinTree.Pair pair, List<Salt> salts, List<Node> tables, Schema result, Function<BucketStep, Op> exchange) {
        JoinSpec spec = pair.spec();
        int leftWidth = spec.left().types().size();
        List<Node> numbered = tables.stream()
                .map(table -> table.then(new Steps.NumberRows(), "", table.schema.concat(Schema.of(ID))))
                .toList();
        Schema left = numbered.get(((JoinTree.Table) pair.left()).tag()).schema;
        Schema right = numbered.get(((JoinTree.Table) pair.right()).tag()).schema;
        IntUnaryOperator moved = column -> column < leftWidth ? column : column + 1;
        JoinSpec withIds = new JoinSpec(
                spec.type(),
                new JoinSpec.Side(left.types(), spec.left().keys()),
                new JoinSpec.Side(right.types(), spec.right().keys()),
                spec.strict(),
                spec.condition().renumber(moved),
                spec.buffersLeft());
        Schema output = (spec.type().pairs() ? left.concat(right) : left).concat(Schema.of(NEEDED));
        Node joined = new Node(
                exchange.apply(new ReduceSideJoin(
                        new JoinTree.Pair(withIds, pair.left(), pair.right(), List.of()), salts, true)),
                numbered,
                output);

        List<Expr> columns = Expr.columns(result).stream()
                .map(column -> column.renumber(moved))
                .toList();
        Expr needed = Expr.column(output, output.size() - 1);
        Expr none = new Expr.Literal(0L, Type.BIGINT);
        Node settled = joined.then(new Steps.Filter(Functions.call("=", needed, none)), "")
                .project(columns, result);
        Node ballots = joined.then(
                new Steps.Filter(Functions.call(">", needed, none)),
                "set aside the copies of hot rows, whose slices must vote");
        List<Expr> identity = List.of(needed, Expr.column(output, leftWidth), Expr.column(output, output.size() - 2));
        return new Node(new Op.Union(), List.of(settled, elected(ballots, identity, columns, result)), result);
    }

    /** Every copy has the same values, so their minimum carries them through unchanged. */
    private static Node elected(Node ballots, List<Expr> identity, List<Expr> columns, Schema result) {
        List<AggregateCall> calls = Stream.concat(
                        Stream.of(Aggregates.call("count", List.of(), false)),
                        columns.stream().map(column -> Aggregates.call("min", List.of(column), false)))
                .toList();
        Schema tally =
                Schema.of(NEEDED, ID, ID, new Field("votes", Type.BIGINT)).concat(result);
        Expr enough = Functions.call(">=", Expr.column(tally, identity.size()), Expr.column(tally, 0));
        return Lowering.filter(Lowering.aggregate(ballots, identity, calls, tally), enough)
                .project(Expr.columns(tally).subList(identity.size() + 1, tally.size()), result);
    }
}
