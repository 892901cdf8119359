package io.unskew.profile;

import io.unskew.data.Batch;
import io.unskew.data.KeyIndex;
import io.unskew.data.Sink;
import io.unskew.plan.Dataset;
import io.unskew.plan.Optimizer;
import io.unskew.plan.Pipeline;
import io.unskew.plan.Plan;
import io.unskew.plan.Probe;
import io.unskew.run.Runner;
import io.unskew.shuffle.Sample;
import io.unskew.stage.Source;
import io.unskew.stage.Step;
import io.unskew.stage.Steps;
import io.unskew.table.DataFile;
import io.unskew.table.Destination;
import io.unskew.table.TableScan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Profiles keys from the same kind of sample as the planner takes. A small table is read whole, and so counted. */
final class Sampling {
    private static final int FEWEST_KEYS = 200_000;
    private static final int KEYS_PER_REDUCER = 1000;
    /** For this many reducers the sampler reads all over the table, and never trusts the heads of files. */
    private static final int FEWEST_REDUCERS = 32;
    /** A table up to this size is scanned for the partners of the other's hot keys. */
    private static final long SCANNED_FOR_PARTNERS = 512_000_000;

    private final Probe probe;
    private final Runner runner;
    private final int reducers;
    private final int top;

    Sampling(Probe probe, Runner runner, int reducers, int top) {
        this.probe = probe;
        this.runner = runner;
        this.reducers = reducers;
        this.top = top;
    }

    /** A key, with its number in each table's tally. */
    private record Candidate(Batch value, int leftKey, int rightKey, double weight) {}

    Findings of(Keyed table) {
        Sample sample = sample(table);
        return new Findings(List.of(profile(table, new Tally(table.types(), sample))), null, List.of(sample));
    }

    Findings of(Pairing join) throws IOException {
        List<TableKeys> tables = new ArrayList<>();
        List<Sample> samples = new ArrayList<>();
        List<Tally> tallies = new ArrayList<>();
        for (int side = 0; side < 2; side++) {
            Keyed stored = join.stored().get(side);
            Keyed compared = join.compared().get(side);
            samples.add(sample(compared));
            tallies.add(new Tally(compared.types(), samples.getLast()));
            tables.add(profile(
                    stored, stored.equals(compared) ? tallies.getLast() : new Tally(stored.types(), sample(stored))));
        }
        return new Findings(tables, matches(join, tallies.getFirst(), tallies.getLast()), samples);
    }

    private TableKeys profile(Keyed table, Tally tally) {
        List<TableKeys.Key> hottest = tally.hottest()
                .limit(top)
                .mapToObj(key -> table.named(tally.value(key), tally.rows(key)))
                .toList();
        return table.profile(tally.basis(), hottest, kind -> tally.rows(kind.in(table.leading())), tally.distinct());
    }

    private Matches matches(Pairing join, Tally left, Tally right) throws IOException {
        List<Candidate> candidates = candidates(join, left, right);
        List<Estimate> leftRows = rows(join.compared().getFirst(), left, candidates, Candidate::leftKey);
        List<Estimate> rightRows = rows(join.compared().getLast(), right, candidates, Candidate::rightKey);
        List<Matches.Key> hottest = IntStream.range(0, candidates.size())
                .mapToObj(at -> Matches.Key.of(
                        join.type(),
                        join.compared().getFirst().sql(candidates.get(at).value()),
                        leftRows.get(at),
                        rightRows.get(at)))
                .sorted(Comparator.comparingDouble(
                        key -> -weight(key.left().value(), key.right().value())))
                .toList();
        List<Estimate> unmatchable = List.of(left.rows(join.unmatchable()), right.rows(join.unmatchable()));
        Matches.Totals totals = new Matches.Totals(join.type());
        if (!left.basis().exact() || !right.basis().exact()) {
            hottest.stream()
                    .filter(Matches.Key::manyToMany)
                    .forEach(key -> totals.add(key.left().value(), key.right().value(), 1));
            return new Matches(hottest, null, totals.with(hottest, unmatchable).manyToManyRows(), unmatchable);
        }
        boolean[] matched = new boolean[right.keys()];
        for (int key = 0; key < left.keys(); key++) {
            Batch value = left.value(key);
            int partner = join.canMatch(value) ? right.find(value) : KeyIndex.ABSENT;
            totals.add(left.count(key), right.count(partner), 1);
            if (partner != KeyIndex.ABSENT) {
                matched[partner] = true;
            }
        }
        IntStream.range(0, right.keys())
                .filter(key -> !matched[key])
                .forEach(key -> totals.add(0, right.count(key), 1));
        return totals.with(hottest, unmatchable);
    }

    private List<Candidate> candidates(Pairing join, Tally left, Tally right) {
        Set<List<Integer>> taken = new HashSet<>();
        return Stream.of(left, right)
                .flatMap(tally -> tally.hottest().mapToObj(tally::value))
                .filter(join::canMatch)
                .map(value -> {
                    int leftKey = left.find(value);
                    int rightKey = right.find(value);
                    return new Candidate(
                            value, leftKey, rightKey, weight(left.believed(leftKey), right.believed(rightKey)));
                })
                .filter(candidate -> taken.add(List.of(candidate.leftKey(), candidate.rightKey())))
                .sorted(Comparator.comparingDouble(Candidate::weight).reversed())
                .limit(top)
                .toList();
    }

    private static double weight(double left, double right) {
        return Math.max(left * right, left + right);
    }

    /** A sample cannot tell one partner from none, or from fifty, so keys that it saw too rarely are counted. */
    private List<Estimate> rows(Keyed table, Tally tally, List<Candidate> candidates, ToIntFunction<Candidate> number)
            throws IOException {
        List<Batch> unclear = candidates.stream()
                .filter(candidate -> !tally.isClear(number.applyAsInt(candidate)))
                .map(Candidate::value)
                .filter(table::isSpelledExactly)
                .toList();
        boolean counts = !unclear.isEmpty() && pipeline(table).data().fileBytes() <= SCANNED_FOR_PARTNERS;
        List<Long> counted = counts ? Counting.rowsOf(table, unclear, runner) : List.of();
        return candidates.stream()
                .map(candidate -> counts && unclear.contains(candidate.value())
                        ? Estimate.exactly(
                                counted.get(unclear.indexOf(candidate.value())).doubleValue())
                        : tally.rows(number.applyAsInt(candidate)))
                .toList();
    }

    private Sample sample(Keyed table) {
        Pipeline pipeline = pipeline(table);
        Sample size = probe.size(pipeline);
        double rows = Math.max(1, size.rows());
        double affordable = Runtime.getRuntime().maxMemory() / 16.0 / (KeyIndex.BYTES_PER_KEY + size.bytes() / rows);
        double fraction = Math.min(affordable, Math.max(FEWEST_KEYS, (double) KEYS_PER_REDUCER * reducers)) / rows;
        int places = Math.max(FEWEST_REDUCERS, reducers / 8);
        Sample sample = fraction > 0.5 ? Sample.ofSize(0, 0) : probe.keys(pipeline, table.leading(), fraction, places);
        // Only a full read can show that there are no rows.
        return sample.pieces().isEmpty() ? probe.keys(pipeline, table.leading(), 1, places) : sample;
    }

    /** Returns the steps that give the keys, over only the partitions and columns that they need. */
    private Pipeline pipeline(Keyed table) {
        Plan keys = Counting.project(table.rows(), table.key());
        Plan.Write write = new Plan.Write(keys, new Destination.Client(Sink.of(_ -> {})));
        Plan plan = Optimizer.optimize(List.of(write), _ -> 0, probe::note)
                .getFirst()
                .input();
        List<Step> steps = new ArrayList<>();
        for (; plan instanceof Plan.Unary above; plan = above.input()) {
            steps.addFirst(
                    above instanceof Plan.Filter filter
                            ? new Steps.Filter(filter.condition())
                            : new Steps.Project(((Plan.Project) above).exprs()));
        }
        // The optimizer drops the scan under a filter that no row passes.
        TableScan scan = plan instanceof Plan.Scan(TableScan kept) ? kept : TableScan.all(table.table());
        List<DataFile> files = plan instanceof Plan.Scan ? probe.list(scan) : List.of();
        return new Pipeline(new Dataset(table.alias(), new Source.Scan(scan), files, null, false), steps);
    }
}
