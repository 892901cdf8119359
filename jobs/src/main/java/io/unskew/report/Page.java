package io.unskew.report;

import io.unskew.plan.JobPlan;
import java.util.List;

/** What a report says, before it is laid out for a terminal or a browser. Any string in it may be users' data. */
public record Page(String title, List<Part> parts) {
    public sealed interface Part {}

    record Heading(String text) implements Part {}

    record Text(String text) implements Part {}

    record Warning(String text) implements Part {}

    /** Text to copy, which is never wrapped or cut. */
    record Code(String text) implements Part {}

    /** Headline figures. */
    record Figures(List<Figure> figures) implements Part {}

    record Figure(String value, String label) {}

    /** @param label heads the rows' labels; {@code columns} head their figures */
    record Grid(String label, List<String> columns, List<Row> rows) implements Part {}

    /** @param bar from 0 to 1 */
    record Row(String label, double bar, List<String> cells) {}

    record Entries(List<Entry> entries) implements Part {}

    /** One line of a job's plan. */
    record Entry(String label, String text, List<String> details) {}

    /** Rows for each reducer, in ways to be compared. */
    record Loads(List<Series> series) implements Part {}

    /** @param style the class that colours it */
    record Series(String name, String style, List<Long> rows) {}

    record Diagram(List<JobPlan> jobs) implements Part {}
}
