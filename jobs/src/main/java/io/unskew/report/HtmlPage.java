package io.unskew.report;

import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.Template;
import io.unskew.plan.JobPlan;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Lays a page out as one HTML file that needs nothing else. The templates escape every value, and have no way to insert
 * markup. The page has no script, and its security policy allows none.
 */
public final class HtmlPage {
    private static final int LABEL_WIDTH = 120;

    private HtmlPage() {}

    public static void write(Page page, OutputStream out) throws IOException {
        Map<String, Object> model = Map.of(
                "title",
                page.title(),
                "parts",
                page.parts().stream().map(HtmlPage::model).toList());
        out.write(template("page").execute(model).getBytes(StandardCharsets.UTF_8));
    }

    static Template template(String name) throws IOException {
        try (Reader text = open(name)) {
            return Mustache.compiler()
                    .withLoader(HtmlPage::open)
                    .withFormatter(value -> Printable.line(String.valueOf(value)))
                    .compile(text);
        }
    }

    private static Reader open(String name) {
        InputStream text = HtmlPage.class.getResourceAsStream(name + ".mustache");
        return new InputStreamReader(Objects.requireNonNull(text, name), StandardCharsets.UTF_8);
    }

    /** Names the section of the template that shows a part. */
    private static Map<String, Object> model(Page.Part part) {
        return switch (part) {
            case Page.Heading _ -> Map.of("heading", part);
            case Page.Text _ -> Map.of("paragraph", part);
            case Page.Warning _ -> Map.of("warning", part);
            case Page.Code _ -> Map.of("code", part);
            case Page.Figures _ -> Map.of("headline", part);
            case Page.Entries _ -> Map.of("plan", part);
            case Page.Grid grid ->
                Map.of(
                        "grid",
                        new Page.Grid(
                                grid.label(),
                                grid.columns(),
                                grid.rows().stream().map(HtmlPage::shown).toList()));
            case Page.Loads(List<Page.Series> series) -> Map.of("chart", ReducerChart.of(series));
            case Page.Diagram(List<JobPlan> jobs) -> Map.of("diagram", JobDiagram.of(jobs));
        };
    }

    /** The bar becomes a percentage, in which anything above nothing shows. */
    private static Page.Row shown(Page.Row row) {
        double percent = row.bar() == 0 ? 0 : Math.max(0.5, Math.round(1000 * row.bar()) / 10.0);
        return new Page.Row(Printable.fitted(row.label(), LABEL_WIDTH), percent, row.cells());
    }
}
