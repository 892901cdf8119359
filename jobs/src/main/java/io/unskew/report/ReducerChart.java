package io.unskew.report;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Bar charts of rows for each reducer, side by side, in the units of a panel 320 wide and 210 high.
 *
 * @param note how to read them, where that is not obvious
 */
record ReducerChart(List<Panel> panels, String note) {
    private static final double LEFT = 46;
    private static final double WIDTH = 266;
    private static final double BASE = 186;
    private static final double HEIGHT = 126;
    /** More bars would be thinner than a pixel, and a lone spike would fade away. */
    private static final int MOST_BARS = 100;
    /** Past this, an even panel on the scale of a skewed one would be a line. */
    private static final int MOST_SHARED_RATIO = 25;

    private static final List<String> MAGNITUDES = List.of("", "k", "M", "G", "T", "P", "E");

    record Panel(
            String name,
            String style,
            String ratio,
            String lastReducer,
            double meanY,
            List<Tick> ticks,
            List<Bar> bars) {}

    record Tick(double y, String text) {}

    record Bar(double x, double y, double width, double height, String tip) {}

    static ReducerChart of(List<Page.Series> series) {
        boolean shared = series.stream().allMatch(each -> Balance.busiestOverMean(each.rows()) <= MOST_SHARED_RATIO);
        double highest = series.stream().mapToDouble(ReducerChart::height).max().orElse(1);
        int reducersPerBar = Math.ceilDiv(series.getFirst().rows().size(), MOST_BARS);
        String note = "The dashed line is the mean."
                + (reducersPerBar > 1
                        ? " Each bar is the busiest of " + reducersPerBar + " neighbouring reducers."
                        : "")
                + (shared || series.size() == 1 ? "" : " Each chart has its own scale, or the even ones would vanish.");
        return new ReducerChart(
                series.stream()
                        .map(each -> panel(each, shared ? highest : height(each), reducersPerBar))
                        .toList(),
                note);
    }

    /** Leaves room above even reducers, which would otherwise fill the panel. */
    private static double height(Page.Series series) {
        return Math.max(2, Math.max(Collections.max(series.rows()), 1.5 * mean(series.rows())));
    }

    private static double mean(List<Long> rows) {
        return rows.stream().mapToLong(Long::longValue).average().orElse(0);
    }

    private static Panel panel(Page.Series series, double height, int reducersPerBar) {
        List<Long> rows = series.rows();
        long step = step(height / 5);
        double scale = HEIGHT / height;
        double pitch = WIDTH / Math.ceilDiv(rows.size(), reducersPerBar);
        double width = pitch < 4 ? 0.8 * pitch : Math.min(0.75 * pitch, 56);
        List<Bar> bars = new ArrayList<>();
        for (int from = 0; from < rows.size(); from += reducersPerBar) {
            long most = Collections.max(rows.subList(from, Math.min(rows.size(), from + reducersPerBar)));
            int reducer = from + rows.subList(from, rows.size()).indexOf(most);
            double tall = most == 0 ? 0 : Math.max(1, most * scale);
            bars.add(new Bar(
                    rounded(LEFT + (bars.size() + 0.5) * pitch - width / 2),
                    rounded(BASE - tall),
                    rounded(width),
                    rounded(tall),
                    "reducer " + reducer + ": " + Units.count(most, "row")));
        }
        return new Panel(
                series.name(),
                series.style(),
                Units.times(Balance.busiestOverMean(rows)),
                Units.number(rows.size() - 1L),
                rounded(BASE - mean(rows) * scale),
                LongStream.rangeClosed(0, (long) (height / step))
                        .mapToObj(tick -> new Tick(rounded(BASE - tick * step * scale), brief(tick * step)))
                        .toList(),
                bars);
    }

    /** Returns the least of 1, 2, 5, 10, 20 and so on that is no smaller. */
    private static long step(double least) {
        long power = (long) Math.pow(10, Math.max(0, Math.floor(Math.log10(least))));
        return LongStream.of(1, 2, 5)
                .map(first -> first * power)
                .filter(step -> step >= least)
                .findFirst()
                .orElse(10 * power);
    }

    private static String brief(long count) {
        int thousands = (Long.toString(count).length() - 1) / 3;
        return BigDecimal.valueOf(count, 3 * thousands).stripTrailingZeros().toPlainString()
                + MAGNITUDES.get(thousands);
    }

    private static double rounded(double units) {
        return Math.round(units * 100) / 100.0;
    }
}
