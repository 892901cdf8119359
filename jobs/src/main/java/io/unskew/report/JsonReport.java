package io.unskew.report;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.unskew.plan.JobPlan;
import io.unskew.profile.Profile;
import io.unskew.run.RunReport;
import io.unskew.table.Destination;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A run as {@code --report FILE.json} has it. Programs read this, so a field may be added but never renamed. */
public final class JsonReport {
    private JsonReport() {}

    public static void write(RunReport report, @Nullable Profile profile, OutputStream out) throws IOException {
        ObjectMapper mapper = new ObjectMapper();
        ObjectNode root = mapper.createObjectNode();
        ArrayNode jobs = root.putArray("jobs");
        report.jobs().forEach(job -> job(job, jobs.addObject()));
        ArrayNode outputs = root.putArray("outputs");
        for (RunReport.Output output : report.outputs()) {
            ObjectNode node = outputs.addObject();
            if (output.destination() instanceof Destination.Folder folder) {
                node.put("path", folder.table().location().toString());
            }
            node.put("rows", output.rows()).put("files", output.files()).put("bytes", output.bytes());
            output.folders().forEach(node.putArray("folders")::add);
        }
        ArrayNode phases = root.putArray("phases");
        report.phases()
                .forEach(phase -> phases.addObject()
                        .put("name", phase.name())
                        .put("millis", phase.time().toMillis()));
        root.put("badRows", report.badRows());
        if (profile != null) {
            root.putPOJO("profile", profile);
        }
        out.write(mapper.writerWithDefaultPrettyPrinter().writeValueAsBytes(root));
        out.write('\n');
    }

    private static void job(RunReport.Job job, ObjectNode node) {
        JobPlan plan = job.plan();
        node.put("name", plan.name())
                .put("mappers", job.mappers())
                .put("reducers", plan.reducers())
                .put("rowsRead", job.rowsRead())
                .put("shuffledBytes", job.shuffledBytes())
                .put("shuffledBlocks", job.shuffledBlocks())
                .put("spilledBytes", job.spilledBytes());
        job.reducerRows().forEach(node.putArray("reducerRows")::add);
        job.reducerMillis().forEach(node.putArray("reducerMillis")::add);
        plan.plannedRows().forEach(node.putArray("plannedRows")::add);
        plan.plainRows().forEach(node.putArray("plainRows")::add);
        ArrayNode inputs = node.putArray("inputs");
        for (JobPlan.Input input : plan.inputs()) {
            ObjectNode read = inputs.addObject()
                    .put("name", input.name())
                    .put("files", input.files())
                    .put("bytes", input.bytes())
                    .put("filter", input.filter());
            input.columns().forEach(read.putArray("columns")::add);
        }
        ArrayNode steps = node.putArray("steps");
        plan.steps()
                .forEach(step -> steps.addObject()
                        .put("side", step.side().name().toLowerCase(Locale.ROOT))
                        .put("action", step.action())
                        .put("reason", step.reason()));
        ArrayNode hotKeys = node.putArray("hotKeys");
        plan.hotKeys()
                .forEach(key -> hotKeys.addObject()
                        .put("key", key.key())
                        .put("table", key.table())
                        .put("rows", key.rows())
                        .put("share", key.share())
                        .put("slices", key.slices()));
        plan.outputs().forEach(node.putArray("outputs")::add);
    }
}
