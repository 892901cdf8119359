package io.unskew.commit;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.HexFormat;

/**
 * Reads and writes a local file's ACL on Linux, as the hexadecimal bytes of its extended attribute. Neither NIO nor
 * Hadoop can, and a mode that is copied without its ACL gives the file's group the rights of the ACL's mask.
 */
final class PosixAcl {
    private static final String ATTRIBUTE = "system.posix_acl_access";
    private static final boolean LINUX = System.getProperty("os.name").equals("Linux");
    /** Linux takes an ACL with a version and no entries as the order to remove it. */
    private static final String NO_ENTRIES = "02000000";

    private static final class Get {
        static final MethodHandle CALL =
                link("getxattr", FunctionDescriptor.of(JAVA_LONG, ADDRESS, ADDRESS, ADDRESS, JAVA_LONG));
    }

    private static final class Put {
        static final MethodHandle CALL =
                link("setxattr", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, ADDRESS, JAVA_LONG, JAVA_INT));
    }

    private PosixAcl() {}

    @SuppressWarnings("restricted")
    private static MethodHandle link(String name, FunctionDescriptor signature) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), signature);
    }

    static String read(java.nio.file.Path file) throws IOException {
        if (!LINUX) {
            return "";
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment path = arena.allocateFrom(file.toString());
            MemorySegment name = arena.allocateFrom(ATTRIBUTE);
            long length = (long) Get.CALL.invokeExact(path, name, MemorySegment.NULL, 0L);
            if (length <= 0) {
                return "";
            }
            MemorySegment value = arena.allocate(length);
            if ((long) Get.CALL.invokeExact(path, name, value, length) == length) {
                return HexFormat.of().formatHex(value.toArray(JAVA_BYTE));
            }
        } catch (Throwable e) {
            throw new IOException("cannot read the ACL of " + file, e);
        }
        throw new IOException("the ACL of " + file + " changed while it was read");
    }

    static void write(java.nio.file.Path file, String acl) throws IOException {
        int result;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment path = arena.allocateFrom(file.toString());
            MemorySegment value =
                    arena.allocateFrom(JAVA_BYTE, HexFormat.of().parseHex(acl.isEmpty() ? NO_ENTRIES : acl));
            result = (int) Put.CALL.invokeExact(path, arena.allocateFrom(ATTRIBUTE), value, value.byteSize(), 0);
        } catch (Throwable e) {
            throw new IOException("cannot set the ACL of " + file, e);
        }
        if (result != 0) {
            throw new IOException("cannot set the ACL of " + file);
        }
    }
}
