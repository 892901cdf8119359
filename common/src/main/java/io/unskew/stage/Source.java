package io.unskew.stage;

import io.unskew.data.Block;
import io.unskew.data.RowCodec;
import io.unskew.data.Sink;
import io.unskew.data.Type;
import io.unskew.table.BadRows;
import io.unskew.table.FileSlice;
import io.unskew.table.TableReader;
import io.unskew.table.TableScan;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;

/** Where a mapper's rows come from. */
public sealed interface Source extends Serializable {
    /** Passes on rows until the sink wants no more, and does not finish it. */
    void read(Host host, List<FileSlice> slices, BadRows badRows, Sink sink) throws IOException;

    record Scan(TableScan scan) implements Source {
        @Override
        public void read(Host host, List<FileSlice> slices, BadRows badRows, Sink sink) throws IOException {
            TableReader reader = new TableReader(host.conf(), scan, badRows);
            for (FileSlice slice : slices) {
                if (sink.wantsMore()) {
                    reader.read(slice, sink);
                }
                host.advance(slice.length());
            }
        }
    }

    /** Constant rows, read by one mapper, which has no slices. */
    record Rows(List<Type> types, Block block) implements Source {
        @Override
        public void read(Host host, List<FileSlice> slices, BadRows badRows, Sink sink) {
            new RowCodec(types).unpack(block, sink::accept);
        }
    }
}
