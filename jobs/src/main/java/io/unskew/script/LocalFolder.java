package io.unskew.script;

import io.unskew.commit.Commit;
import io.unskew.job.Cluster;
import io.unskew.plan.Plan;
import io.unskew.table.Destination;
import io.unskew.table.TableWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes a folder on the client's own disk, which the tasks of a cluster cannot reach. */
final class LocalFolder {
    private static final long WRITER_MEMORY = 64L << 20;

    private LocalFolder() {}

    static boolean isLocal(Destination destination) {
        return destination instanceof Destination.Folder folder
                && folder.table().partitionColumns().size() == 0
                && folder.table().skew() == null
                && "file".equals(folder.table().location().toUri().getScheme());
    }

    /** On a cluster, has the rows of each local folder sent to the client. */
    static void execute(Pass pass, List<Plan.Write> writes) throws IOException {
        Cluster cluster = pass.driver().cluster();
        Map<Commit, TableWriter> writers = new LinkedHashMap<>();
        try {
            List<Plan.Write> redirected = new ArrayList<>();
            for (Plan.Write write : writes) {
                if (!cluster.embedded()
                        && write.destination() instanceof Destination.Folder folder
                        && isLocal(folder)) {
                    Commit commit = cluster.closing(Commit.begin(cluster.conf(), folder));
                    TableWriter writer =
                            new TableWriter(cluster.conf(), folder, commit.staging(), "local", WRITER_MEMORY);
                    writers.put(commit, writer);
                    redirected.add(new Plan.Write(write.input(), new Destination.Client(writer)));
                } else {
                    redirected.add(write);
                }
            }
            pass.driver().execute(pass.settings().options(), redirected);
            for (Map.Entry<Commit, TableWriter> written : writers.entrySet()) {
                written.getKey().publish(written.getValue().files(), List.of());
            }
        } finally {
            for (Commit commit : writers.keySet()) {
                commit.close();
            }
        }
    }
}
