package io.unskew.cli;

import io.unskew.report.JsonReport;
import io.unskew.run.RunReport;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;

/** The file of {@code --report}, whose extension picks its format. */
record ReportFile(String name, Writer writer) {
    interface Writer {
        void write(RunReport report, OutputStream out) throws IOException;
    }

    static ReportFile of(String name) {
        Writer writer = switch (name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT)) {
            case "json" -> JsonReport::write;
            default -> throw Flags.REPORT.refuse(name, "the name must end in .html or .json");
        };
        LocalFiles.requireWritable(name);
        return new ReportFile(name, writer);
    }

    /** Writes all the runs of one command as one. */
    void write(Configuration conf, List<RunReport> runs) throws IOException {
        RunReport all = new RunReport(
                runs.stream().flatMap(run -> run.jobs().stream()).toList(),
                runs.stream().flatMap(run -> run.outputs().stream()).toList(),
                runs.stream().flatMap(run -> run.phases().stream()).toList(),
                runs.stream().mapToLong(RunReport::badRows).sum());
        try (OutputStream out = LocalFiles.create(conf, name)) {
            writer.write(all, out);
        }
    }
}
