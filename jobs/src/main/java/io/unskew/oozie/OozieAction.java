package io.unskew.oozie;

import io.unskew.cli.Unskew;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Properties;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * Runs one command inside an Oozie launcher, for a {@code <shell>} action or for {@link OozieMain}. The captured output
 * has the keys {@code rows}, {@code files} and {@code output}.
 */
public final class OozieAction {
    /** Names the file that gets the message of a failure. */
    static final String ERROR_FILE = "unskew.error.file";

    private static final String CHILD_TAG = "oozie.child.mapreduce.job.tags";

    private OozieAction() {}

    public static void main(String[] args) throws IOException {
        reportError("");
        // Oozie captures all that a shell action prints, and a container's log4j may print there too.
        PrintStream standardOutput = System.out;
        System.setOut(System.err);
        Configuration conf = actionConfiguration();
        UserGroupInformation.setConfiguration(conf);
        Unskew unskew = new Unskew(System.err, System.err);
        unskew.setConf(conf);
        int status = unskew.run(args);
        if (status == Unskew.DONE) {
            capture(unskew.outcome(), standardOutput);
        } else {
            reportError(String.valueOf(unskew.outcome().error()));
        }
        System.exit(status);
    }

    private static Configuration actionConfiguration() {
        String file = System.getProperty("oozie.action.conf.xml", System.getenv("OOZIE_ACTION_CONF_XML"));
        if (file == null) {
            throw new IllegalStateException("OozieAction runs only inside an Oozie action");
        }
        Configuration conf = new JobConf();
        conf.addResource(new org.apache.hadoop.fs.Path(Path.of(file).toUri()));
        // Oozie finds the jobs to kill by this tag. Its launcher adds the tag only to its own copy of the
        // configuration.
        Set<String> tags = new LinkedHashSet<>(conf.getTrimmedStringCollection(MRJobConfig.JOB_TAGS));
        tags.addAll(conf.getTrimmedStringCollection(CHILD_TAG));
        conf.set(MRJobConfig.JOB_TAGS, String.join(",", tags));
        // The action ends when the command does, not when its first job does.
        conf.unset(MRJobConfig.MR_JOB_END_NOTIFICATION_URL);
        return conf;
    }

    private static void capture(Unskew.Outcome outcome, PrintStream standardOutput) throws IOException {
        Properties captured = new Properties();
        captured.setProperty("rows", Long.toString(outcome.rows()));
        captured.setProperty("files", Integer.toString(outcome.files()));
        captured.setProperty("output", String.join(",", outcome.outputs()));
        String file = System.getProperty("oozie.action.output.properties");
        if (file == null) {
            captured.store(standardOutput, null);
            return;
        }
        try (OutputStream out = Files.newOutputStream(Path.of(file))) {
            captured.store(out, null);
        }
    }

    private static void reportError(String message) throws IOException {
        String file = System.getProperty(ERROR_FILE);
        if (file != null) {
            Files.writeString(Path.of(file), message);
        }
    }
}
