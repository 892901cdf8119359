package io.unskew.plan;

import io.unskew.data.Schema;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Plans cut into trees at every node that has several parents. Each parent gets a stand-in leaf of its own, so a
 * rewrite works on plain trees, and can gather what all the parents want before it comes to the node that they share.
 */
final class Forest {
    /** A write, or a shared node, with all below it that nothing else uses. */
    static final class Tree {
        Plan plan;
        /** Which of its original columns the plan gives. */
        BitSet columns = new BitSet();

        private Tree(Plan plan) {
            this.plan = plan;
            columns.set(0, plan.schema().size());
        }
    }

    /** What a stand-in stands for: some of a tree's original columns. */
    record Use(Tree tree, BitSet columns) {}

    private final IdentityHashMap<Plan, Integer> parents = new IdentityHashMap<>();
    private final IdentityHashMap<Plan, Tree> cut = new IdentityHashMap<>();
    private final IdentityHashMap<Plan, Use> uses = new IdentityHashMap<>();
    private final List<Tree> trees = new ArrayList<>();
    private final List<Tree> roots;

    Forest(List<Plan.Write> writes) {
        writes.forEach(this::countParents);
        roots = writes.stream().map(this::tree).toList();
    }

    List<Tree> roots() {
        return roots;
    }

    /** Every tree comes before those that it uses. */
    List<Tree> parentsFirst() {
        return trees.reversed();
    }

    /** Returns null unless the node is a stand-in. */
    @Nullable
    Use use(Plan plan) {
        return uses.get(plan);
    }

    Plan standIn(Schema schema, Use use) {
        Plan leaf = new Plan.Rows(schema, List.of());
        uses.put(leaf, use);
        return leaf;
    }

    private void countParents(Plan plan) {
        for (Plan input : plan.inputs()) {
            if (parents.merge(input, 1, Integer::sum) == 1) {
                countParents(input);
            }
        }
    }

    private Tree tree(Plan plan) {
        Tree tree = cut.get(plan);
        if (tree == null) {
            tree = new Tree(detach(plan));
            cut.put(plan, tree);
            trees.add(tree);
        }
        return tree;
    }

    private Plan detach(Plan plan) {
        List<Plan> inputs = new ArrayList<>();
        for (Plan input : plan.inputs()) {
            if (parents.getOrDefault(input, 0) > 1) {
                Tree shared = tree(input);
                inputs.add(standIn(shared.plan.schema(), new Use(shared, shared.columns)));
            } else {
                inputs.add(detach(input));
            }
        }
        return plan.with(inputs);
    }
}
