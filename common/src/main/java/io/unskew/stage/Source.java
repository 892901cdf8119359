package io.unskew.stage;

import io.unskew.data.Block;
import io.unskew.data.RowCodec;
import io.unskew.data.Sink;
import io.unskew.data.Type;
import io.unskew.table.BadRows;
import io.unskew.table.FileSlice;
import io.unskew.table.TableReader;
import io.unskew.table.TableScan;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;

/** Where a mapper's rows come from. */
public sealed interface Source extends Serializable {
    Reader open(Host host, BadRows badRows);

    interface Reader extends Closeable {
        /** Passes on rows until the sink wants no more, and does not finish it. */
        void read(List<FileSlice> slices, Sink sink) throws IOException;

        @Override
        default void close() throws IOException {}
    }

    record Scan(TableScan scan) implements Source {
        @Override
        public Reader open(Host host, BadRows badRows) {
            TableReader table = new TableReader(host.conf(), scan, badRows);
            return new Reader() {
                @Override
                public void read(List<FileSlice> slices, Sink sink) throws IOException {
                    for (FileSlice slice : slices) {
                        table.read(slice, sink);
                        host.advance(slice.length());
                    }
                }

                @Override
                public void close() throws IOException {
                    table.close();
                }
            };
        }
    }

    /** Constant rows, read by one mapper, which has no slices. */
    record Rows(List<Type> types, Block block) implements Source {
        @Override
        public Reader open(Host host, BadRows badRows) {
            return (_, sink) -> new RowCodec(types).unpack(block, sink::accept);
        }
    }
}
