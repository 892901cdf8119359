package io.unskew.table.csv;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** One of the first rows of a CSV file that are not empty, among which the header is looked for. */
record TopRow(int line, List<String> cells, boolean allQuoted) {
    private static final Pattern VALUE = Pattern.compile("[-+]?\\d[-\\d.,:/ ]*");

    /**
     * Returns the index of the header. It is the first row, unless the rows above a full row of labels are clearly a
     * title or notes: taking a row of data for the header would lose it, so in doubt the first row stays.
     */
    static int header(List<TopRow> rows) {
        for (int index = 1; index < rows.size() && rows.get(index - 1).isNote(); index++) {
            List<TopRow> above = rows.subList(0, index);
            TopRow row = rows.get(index);
            List<TopRow> below = rows.subList(index + 1, rows.size());
            boolean fuller = above.stream().allMatch(note -> note.isComment() || note.filled() < row.filled());
            boolean leads = below.isEmpty() || below.getFirst().cells.size() == row.cells.size();
            boolean underComments = above.stream().allMatch(TopRow::isComment) && !row.isValue(0);
            if (leads
                    && !row.isComment()
                    && (underComments || (fuller && row.filled() > 1 && row.standsOut(above, below)))) {
                return index;
            }
        }
        return 0;
    }

    private boolean standsOut(List<TopRow> above, List<TopRow> below) {
        if (isValue(0)
                || 2 * IntStream.range(0, cells.size()).filter(this::isValue).count() > cells.size()) {
            return false;
        }
        boolean labelsOnly = IntStream.range(0, cells.size()).noneMatch(this::isValue);
        boolean afterGap = line > above.getLast().line + 1
                && !String.join("", above.getLast().cells).contains("\n");
        boolean padded = above.getFirst().cells.size() == cells.size();
        boolean overValues = !below.isEmpty()
                && IntStream.range(0, cells.size())
                        .anyMatch(column ->
                                !cells.get(column).isBlank() && below.stream().allMatch(row -> row.isValue(column)));
        boolean underSentence = above.getFirst().cells.getFirst().strip().contains(" ")
                && (!padded || cells.size() > 2)
                && cells.stream().noneMatch(cell -> cell.startsWith(" "));
        return labelsOnly ? afterGap || overValues || underSentence : afterGap && underSentence;
    }

    /** A title, a comment, or a pair such as "Exported:" and a date. */
    private boolean isNote() {
        return isComment() || (!cells.getFirst().isBlank() && filled() <= 2);
    }

    /** The colon tells "# Source: shop" from a column such as "# of orders". */
    private boolean isComment() {
        return cells.getFirst().startsWith("# ") && cells.getFirst().contains(": ");
    }

    private long filled() {
        return cells.stream().filter(cell -> !cell.isBlank()).count();
    }

    private boolean isValue(int column) {
        return column < cells.size() && VALUE.matcher(cells.get(column).strip()).matches();
    }
}
