package io.unskew.cli;

import io.unskew.profile.Profile;
import io.unskew.report.HtmlPage;
import io.unskew.report.JsonReport;
import io.unskew.report.Page;
import io.unskew.report.RunPage;
import io.unskew.run.RunReport;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** The file of {@code --report}, whose extension picks its format. */
record ReportFile(String name, boolean html) {
    /** A profile, and the words in which it was printed. */
    record Profiled(Profile profile, List<Page.Part> parts) {}

    static ReportFile of(String name) {
        boolean html = switch (name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT)) {
            case "html", "htm" -> true;
            case "json" -> false;
            default -> throw Flags.REPORT.refuse(name, "the name must end in .html or .json");
        };
        LocalFiles.requireWritable(name);
        return new ReportFile(name, html);
    }

    /** Writes all the runs of one command as one. */
    void write(Configuration conf, String command, List<RunReport> runs, @Nullable Profiled profiled)
            throws IOException {
        RunReport all = new RunReport(
                runs.stream().flatMap(run -> run.jobs().stream()).toList(),
                runs.stream().flatMap(run -> run.outputs().stream()).toList(),
                runs.stream().flatMap(run -> run.phases().stream()).toList(),
                runs.stream().mapToLong(RunReport::badRows).sum());
        try (OutputStream out = LocalFiles.create(conf, name)) {
            if (html) {
                HtmlPage.write(
                        new Page("unskew " + command, profiled == null ? RunPage.parts(all) : profiled.parts()), out);
            } else {
                JsonReport.write(all, profiled == null ? null : profiled.profile(), out);
            }
        }
    }
}
