package dev.sidekey.embedded;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import org.apache.commons.io.function.IORunnable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.Syncable;
import org.apache.hadoop.fs.permission.FsPermission;
import org.jspecify.annotations.Nullable;

/**
 * Local files whose flushes reach the operating system. With Hadoop's checksums on, the end of the
 * write-ahead log stays in a buffer, where a kill loses it. Every change to a file or a directory
 * passes through the {@link WriteFence} of its HBase. Public only because Hadoop creates it by
 * name.
 */
public final class DirectFileSystem extends LocalFileSystem {
  public DirectFileSystem() {
    super(new Raw());
    setWriteChecksum(false);
    setVerifyChecksum(false);
  }

  private static final class Raw extends RawLocalFileSystem {
    private WriteFence fence = WriteFence.find(new Configuration(false));

    @Override
    public void initialize(URI uri, Configuration settings) throws IOException {
      super.initialize(uri, settings);
      fence = WriteFence.find(settings);
    }

    /** Every way to create a file or to append to one calls this method. */
    @Override
    protected OutputStream createOutputStreamWithMode(
        Path path, boolean append, @Nullable FsPermission permission) throws IOException {
      return new FencedStream(
          path,
          fence.runWrite(path, () -> super.createOutputStreamWithMode(path, append, permission)));
    }

    @Override
    protected boolean mkOneDirWithMode(
        Path path, java.io.File directory, @Nullable FsPermission permission) throws IOException {
      return fence.runWrite(path, () -> super.mkOneDirWithMode(path, directory, permission));
    }

    @Override
    public boolean rename(Path source, Path target) throws IOException {
      return fence.runWrite(source, () -> super.rename(source, target));
    }

    @Override
    public boolean delete(Path path, boolean recursive) throws IOException {
      return fence.runWrite(path, () -> super.delete(path, recursive));
    }

    @Override
    public boolean truncate(Path path, long length) throws IOException {
      return fence.runWrite(path, () -> super.truncate(path, length));
    }

    @Override
    public void setTimes(Path path, long modifiedMillis, long accessedMillis) throws IOException {
      runWrite(path, () -> super.setTimes(path, modifiedMillis, accessedMillis));
    }

    /** Without its native library, Hadoop would start a chmod process for each new file. */
    @Override
    public void setPermission(Path path, FsPermission permission) throws IOException {
      fence.runWrite(
          path,
          () ->
              Files.setPosixFilePermissions(
                  pathToFile(path).toPath(),
                  PosixFilePermissions.fromString(
                      permission.getUserAction().SYMBOL
                          + permission.getGroupAction().SYMBOL
                          + permission.getOtherAction().SYMBOL)));
    }

    private void runWrite(Path path, IORunnable operation) throws IOException {
      fence.runWrite(
          path,
          () -> {
            operation.run();
            return true;
          });
    }

    /** Hadoop buffers above this stream, so each call is one system call. */
    private final class FencedStream extends FilterOutputStream implements Syncable {
      private final Path path;

      FencedStream(Path path, OutputStream file) {
        super(file);
        this.path = path;
      }

      @Override
      public void write(int value) throws IOException {
        runWrite(path, () -> out.write(value));
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        runWrite(path, () -> out.write(bytes, offset, length));
      }

      @Override
      public void hflush() throws IOException {
        ((Syncable) out).hflush();
      }

      @Override
      public void hsync() throws IOException {
        ((Syncable) out).hsync();
      }
    }
  }
}
