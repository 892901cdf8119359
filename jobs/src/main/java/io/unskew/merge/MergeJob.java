package io.unskew.merge;

import io.unskew.job.Cluster;
import io.unskew.job.JobSpec;
import io.unskew.job.Split;
import io.unskew.merge.MergeWork.Outcome;
import io.unskew.merge.MergeWork.Purpose;
import io.unskew.table.DataFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;

/** Plans groups of parts and runs the map-only jobs that join them. */
final class MergeJob {
    /** What opening a file costs, in bytes copied. */
    private static final long FILE_WEIGHT = 256 << 10;
    /** A task on a cluster takes seconds to start, so it gets at least this much work. */
    private static final long TASK_WEIGHT = 1L << 30;

    private final Cluster cluster;
    private final Path staging;
    private final long target;

    MergeJob(Cluster cluster, Path staging, long target) {
        this.cluster = cluster;
        this.staging = staging;
        this.target = target;
    }

    /** Groups parts that share a folder, a storage and, as far as it is known, a layout. */
    static List<List<Part>> plan(List<Part> parts, long target, boolean keepOrder) {
        Map<List<Object>, List<Part>> alike = new LinkedHashMap<>();
        for (Part part : parts) {
            alike.computeIfAbsent(List.of(part.folder(), part.file().storage(), part.layout()), _ -> new ArrayList<>())
                    .add(part);
        }
        List<List<Part>> groups = new ArrayList<>();
        for (List<Part> some : alike.values()) {
            long[] sizes = some.stream().mapToLong(Part::bytes).toArray();
            for (List<Integer> group : keepOrder ? Packing.inOrder(sizes, target) : Packing.tightly(sizes, target)) {
                groups.add(group.stream().map(some::get).toList());
            }
        }
        return groups;
    }

    /**
     * Joins the groups, then goes on until no two parts of one layout fit together. Parts of several layouts, and
     * files that shrink when they are joined, would otherwise leave work for a second run.
     */
    List<Part> settle(List<List<Part>> groups, Purpose purpose) throws IOException {
        List<Part> parts = run(groups, purpose);
        while (true) {
            List<List<Part>> again = new ArrayList<>();
            List<Part> settled = new ArrayList<>();
            for (List<Part> group : plan(parts, target, false)) {
                if (group.size() > 1) {
                    again.add(group);
                } else {
                    settled.addAll(group);
                }
            }
            if (again.isEmpty()) {
                return parts;
            }
            settled.addAll(run(again, purpose == Purpose.COPY ? Purpose.STAGED : purpose));
            if (settled.size() == parts.size()) {
                return settled;
            }
            parts = settled;
        }
    }

    /** Runs one job, and returns the parts that its groups became, in order. */
    List<Part> run(List<List<Part>> groups, Purpose purpose) throws IOException {
        if (groups.isEmpty()) {
            return new ArrayList<>();
        }
        List<List<Part>> tasks = new ArrayList<>();
        List<List<Integer>> sizes = new ArrayList<>();
        long share =
                cluster.embedded() ? groups.stream().mapToLong(MergeJob::weight).sum() / cluster.slots() : TASK_WEIGHT;
        long room = 0;
        for (List<Part> group : groups) {
            if (room <= 0) {
                tasks.add(new ArrayList<>());
                sizes.add(new ArrayList<>());
                room = Math.min(share, TASK_WEIGHT);
            }
            tasks.getLast().addAll(group);
            sizes.getLast().add(group.size());
            room -= weight(group);
        }
        List<Split> splits = tasks.stream()
                .map(task -> new Split(
                        0, task.stream().map(part -> part.file().whole()).toList()))
                .toList();
        List<Path> touched =
                List.of(staging, groups.getFirst().getFirst().file().path());
        JobSpec spec = new JobSpec(
                "merge",
                new MergeWork(purpose, staging, sizes),
                splits,
                MergeMapper.class,
                0,
                _ -> {},
                0,
                List.of(),
                touched);
        List<MergeWork.Outcomes> manifests =
                cluster.run(spec, MergeWork.Outcomes.class).mappers();
        List<Part> parts = new ArrayList<>();
        for (int task = 0; task < tasks.size(); task++) {
            for (Outcome outcome : manifests.get(task).outcomes()) {
                parts.add(part(
                        outcome,
                        outcome.files().stream().map(tasks.get(task)::get).toList()));
            }
        }
        return parts;
    }

    private static Part part(Outcome outcome, List<Part> members) {
        Part first = members.getFirst();
        DataFile joined = outcome.joined();
        if (joined == null) {
            return first.withLayout(outcome.layout());
        }
        List<DataFile> originals =
                members.stream().flatMap(member -> member.originals().stream()).toList();
        return new Part(joined, first.folder(), outcome.layout(), originals, true, outcome.rows());
    }

    private static long weight(List<Part> group) {
        return group.stream().mapToLong(part -> part.bytes() + FILE_WEIGHT).sum();
    }
}
