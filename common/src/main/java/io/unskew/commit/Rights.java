package io.unskew.commit;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * Who may use a file.
 *
 * @param acl in the file system's own notation; empty if the mode says everything
 */
public record Rights(String owner, String group, short mode, String acl) {
    public static Rights of(Configuration conf, FileStatus file) throws IOException {
        return of(Volume.of(conf, file.getPath()), file);
    }

    static Rights of(Volume volume, FileStatus file) throws IOException {
        String acl = "";
        if (volume instanceof LocalVolume) {
            acl = PosixAcl.read(LocalVolume.local(file.getPath()));
        } else if (file.hasAcl()) {
            acl = AclEntry.aclSpecToString(
                    volume.fs.getAclStatus(file.getPath()).getEntries());
        }
        return new Rights(file.getOwner(), file.getGroup(), file.getPermission().toShort(), acl);
    }

    public void giveTo(Configuration conf, Path file) throws IOException {
        giveTo(Volume.of(conf, file), file);
    }

    void giveTo(Volume volume, Path file) throws IOException {
        Rights present = of(volume, volume.fs.getFileStatus(file));
        if (!acl.equals(present.acl)) {
            setAcl(volume, file);
        }
        if (mode != present.mode || !acl.equals(present.acl)) {
            volume.fs.setPermission(file, new FsPermission(mode));
        }
        if (!owner.equals(present.owner) || !group.equals(present.group)) {
            volume.fs.setOwner(file, owner.equals(present.owner) ? null : owner, group);
        }
    }

    private void setAcl(Volume volume, Path file) throws IOException {
        if (volume instanceof LocalVolume) {
            PosixAcl.write(LocalVolume.local(file), acl);
            return;
        }
        volume.fs.removeAcl(file);
        if (!acl.isEmpty()) {
            volume.fs.modifyAclEntries(file, AclEntry.parseAclSpec(acl, true));
        }
    }
}
