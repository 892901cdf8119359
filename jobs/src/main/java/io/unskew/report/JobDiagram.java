package io.unskew.report;

import io.unskew.plan.JobPlan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The jobs from top to bottom, each with its tables on the left and its outputs on the right. A result that a later job
 * reads is an arrow between the two. The picture is 900 units wide.
 */
record JobDiagram(int height, List<Box> boxes, List<String> arrows) {
    private static final int BOX_HEIGHT = 46;
    private static final int PITCH = 56;
    private static final int GAP = 22;
    /** What a character of the boxes' monospaced font takes, rounded up. */
    private static final int CHARACTER_WIDTH = 8;

    private enum Lane {
        TABLE(1, 220),
        JOB(285, 330),
        OUTPUT(679, 220);

        final int x;
        final int width;

        Lane(int x, int width) {
            this.x = x;
            this.width = width;
        }
    }

    /** @param tip the name in full */
    record Box(String style, int x, int y, int width, String name, String detail, String tip) {
        int right() {
            return x + width;
        }

        int middle() {
            return y + BOX_HEIGHT / 2;
        }
    }

    static JobDiagram of(List<JobPlan> jobs) {
        List<Box> boxes = new ArrayList<>();
        List<String> arrows = new ArrayList<>();
        List<Box> jobBoxes = new ArrayList<>();
        int top = 2;
        for (int number = 0; number < jobs.size(); number++) {
            JobPlan job = jobs.get(number);
            int at = number;
            List<JobPlan.Input> tables = job.inputs().stream()
                    .filter(input -> writer(jobs, at, input.name()) < 0)
                    .toList();
            List<String> outputs = job.outputs().stream()
                    .filter(output -> !isReadLater(jobs, at, output))
                    .toList();
            int rows = Math.max(1, Math.max(tables.size(), outputs.size()));
            int middle = top + (rows - 1) * PITCH / 2;
            Box box = box(Lane.JOB, middle, job.name(), "job " + (number + 1) + ", " + Explanation.reducers(job));
            for (int row = 0; row < tables.size(); row++) {
                JobPlan.Input table = tables.get(row);
                boxes.add(box(Lane.TABLE, place(middle, row, tables.size()), table.name(), Explanation.size(table)));
                arrows.add(across(boxes.getLast(), box));
            }
            for (int row = 0; row < outputs.size(); row++) {
                boxes.add(box(Lane.OUTPUT, place(middle, row, outputs.size()), outputs.get(row), "output"));
                arrows.add(across(box, boxes.getLast()));
            }
            job.inputs().stream()
                    .mapToInt(input -> writer(jobs, at, input.name()))
                    .filter(writer -> writer >= 0)
                    .distinct()
                    .forEach(writer -> arrows.add(down(jobBoxes.get(writer), box, at - writer)));
            jobBoxes.add(box);
            boxes.add(box);
            top += rows * PITCH + GAP;
        }
        return new JobDiagram(top - GAP, boxes, arrows);
    }

    /** Returns the last job before a reader that wrote this name, or -1. A script's statements reuse names. */
    private static int writer(List<JobPlan> jobs, int reader, String name) {
        int job = reader - 1;
        while (job >= 0 && !jobs.get(job).outputs().contains(name)) {
            job--;
        }
        return job;
    }

    private static boolean isReadLater(List<JobPlan> jobs, int writer, String name) {
        return IntStream.range(writer + 1, jobs.size())
                .anyMatch(reader -> jobs.get(reader).inputs().stream()
                                .anyMatch(input -> input.name().equals(name))
                        && writer(jobs, reader, name) == writer);
    }

    private static int place(int middle, int row, int rows) {
        return middle + (2 * row - rows + 1) * PITCH / 2;
    }

    private static Box box(Lane lane, int y, String name, String detail) {
        int characters = (lane.width - 24) / CHARACTER_WIDTH;
        return new Box(
                lane.name().toLowerCase(Locale.ROOT),
                lane.x,
                y,
                lane.width,
                Printable.fitted(name, characters),
                detail,
                name);
    }

    private static String across(Box from, Box to) {
        int between = (from.right() + to.x()) / 2;
        return curve(from.right(), from.middle(), between, from.middle(), between, to.middle(), to.x(), to.middle());
    }

    /** Goes straight to the next job, and round the right of any in between. */
    private static String down(Box from, Box to, int jobsApart) {
        int start = from.y() + BOX_HEIGHT;
        if (jobsApart == 1) {
            int centre = from.x() + from.width() / 2;
            return curve(centre, start, centre, start, centre, to.y() - 1, centre, to.y());
        }
        int wide = from.right() + Math.min(66, 24 + 8 * jobsApart);
        return curve(from.right(), start - 8, wide, start - 8, wide, to.y() + 8, to.right(), to.y() + 8);
    }

    private static String curve(int x, int y, int... rest) {
        return "M" + x + " " + y + "C"
                + Arrays.stream(rest).mapToObj(Integer::toString).collect(Collectors.joining(" "));
    }
}
