package io.unskew.report;

import io.unskew.table.AlignedTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lays a page out for a terminal, with bars of block characters. No control character of the data gets through. */
public final class TextPage {
    private static final int WIDTH = 100;
    private static final int LABEL_WIDTH = 60;
    private static final int BAR_WIDTH = 20;
    private static final String EIGHTHS = "▏▎▍▌▋▊▉";
    private static final int ENTRY_INDENT = 11;

    private final List<String> lines = new ArrayList<>();

    private TextPage() {}

    public static List<String> lines(List<Page.Part> parts) {
        TextPage page = new TextPage();
        parts.forEach(page::add);
        return page.lines;
    }

    private void add(Page.Part part) {
        switch (part) {
            case Page.Heading(String text) -> {
                separate();
                lines.add(Printable.line(text));
            }
            case Page.Text(String text) -> wrap("  ", text, 2);
            case Page.Warning(String text) -> wrap("  Warning: ", text, 4);
            case Page.Code(String text) -> lines.add("    " + Printable.line(text));
            case Page.Grid grid -> grid(grid);
            case Page.Entries(List<Page.Entry> entries) -> entries.forEach(this::entry);
            case Page.Loads(List<Page.Series> series) -> grid(busiest(series));
            case Page.Figures _, Page.Diagram _ -> {}
        }
    }

    private void separate() {
        if (!lines.isEmpty() && !lines.getLast().isEmpty()) {
            lines.add("");
        }
    }

    private void entry(Page.Entry entry) {
        lines.add(padded("  " + entry.label(), ENTRY_INDENT) + Printable.line(entry.text()));
        entry.details().forEach(detail -> lines.add(" ".repeat(ENTRY_INDENT + 2) + Printable.line(detail)));
    }

    /** Breaks only at spaces, so that a long key or path stays whole. */
    private void wrap(String start, String text, int indent) {
        String rest = Printable.line(text);
        String lead = start;
        int from = 0;
        while (lead.length() + rest.length() - from > WIDTH) {
            int space = rest.lastIndexOf(' ', from + WIDTH - lead.length());
            space = space > from ? space : rest.indexOf(' ', from + 1);
            if (space < 0) {
                break;
            }
            lines.add(lead + rest.substring(from, space));
            from = space + 1;
            lead = " ".repeat(indent);
        }
        lines.add(lead + rest.substring(from));
    }

    private static Page.Grid busiest(List<Page.Series> series) {
        double most = series.stream()
                .mapToLong(each -> Collections.max(each.rows()))
                .max()
                .orElse(0);
        return new Page.Grid(
                "busiest reducer",
                List.of("rows", "over the mean"),
                series.stream()
                        .map(each -> new Page.Row(
                                each.name(),
                                Collections.max(each.rows()) / Math.max(1, most),
                                List.of(
                                        "~"
                                                + Amounts.rough(Collections.max(each.rows())
                                                        .doubleValue()),
                                        Units.times(Balance.busiestOverMean(each.rows())))))
                        .toList());
    }

    private void grid(Page.Grid grid) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(Stream.concat(Stream.of(grid.label(), ""), grid.columns().stream())
                .toList());
        for (Page.Row row : grid.rows()) {
            Stream<String> start = Stream.of(Printable.fitted(row.label(), LABEL_WIDTH), bar(row.bar()));
            rows.add(Stream.concat(start, row.cells().stream().map(Printable::line))
                    .toList());
        }
        int[] widths = IntStream.range(0, rows.getFirst().size())
                .map(column -> rows.stream()
                        .mapToInt(row -> AlignedTable.width(row.get(column)))
                        .max()
                        .orElse(0))
                .toArray();
        for (List<String> row : rows) {
            StringBuilder line =
                    new StringBuilder("  " + padded(row.get(0), widths[0] + 2) + padded(row.get(1), BAR_WIDTH));
            for (int column = 2; column < widths.length; column++) {
                line.repeat(' ', 2 + widths[column] - AlignedTable.width(row.get(column)))
                        .append(row.get(column));
            }
            lines.add(line.toString().stripTrailing());
        }
    }

    private static String padded(String text, int width) {
        return text + " ".repeat(Math.max(0, width - AlignedTable.width(text)));
    }

    /** Anything above nothing shows. */
    private static String bar(double share) {
        int eighths = share == 0 ? 0 : Math.clamp(Math.round(share * BAR_WIDTH * 8), 1, BAR_WIDTH * 8);
        return "█".repeat(eighths / 8) + (eighths % 8 == 0 ? "" : EIGHTHS.substring(eighths % 8 - 1, eighths % 8));
    }
}
