package dev.sidekey.server.hbase;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.io.hfile.CacheConfig;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.io.hfile.HFileScanner;
import org.apache.hadoop.hbase.ipc.RpcCall;
import org.apache.hadoop.hbase.ipc.RpcServer;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos;

/** A file that is about to be bulk loaded. */
public final class LoadedFile implements Closeable {
  private final FileSystem files;
  private final HFile.Reader reader;
  private final HFileScanner scanner;
  private boolean started;
  private boolean more;
  private long cellsRead;

  /**
   * Opens the file as HBase is going to: as the client if the load has a token, else as the server.
   */
  public LoadedFile(Configuration configuration, String location) throws IOException {
    Path path = new Path(location);
    User user =
        findRequest()
            .filter(ClientProtos.BulkLoadHFileRequest::hasBulkToken)
            .flatMap(request -> RpcServer.getRequestUser())
            .orElse(User.getCurrent());
    try {
      // Hadoop's cache would keep one file system for each client's connection.
      PrivilegedExceptionAction<FileSystem> open =
          () -> FileSystem.newInstance(path.toUri(), configuration);
      files = user.runAs(open);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while opening " + path);
    }
    try {
      reader = HFile.createReader(files, path, CacheConfig.DISABLED, true, configuration);
    } catch (IOException | RuntimeException e) {
      files.close();
      throw e;
    }
    scanner = reader.getScanner(configuration, false, true);
  }

  /** Whether the current RPC is a bulk load that another cluster replicates to this one. */
  public static boolean isReplicated() {
    return findRequest().filter(request -> request.getClusterIdsCount() > 0).isPresent();
  }

  private static Optional<ClientProtos.BulkLoadHFileRequest> findRequest() {
    return RpcServer.getCurrentCall()
        .map(RpcCall::getParam)
        .filter(ClientProtos.BulkLoadHFileRequest.class::isInstance)
        .map(ClientProtos.BulkLoadHFileRequest.class::cast);
  }

  public long bytes() {
    return reader.length();
  }

  public long cells() {
    return reader.getEntries();
  }

  public long getCellsRead() {
    return cellsRead;
  }

  /** The keys of the next rows; none at the end. */
  public List<byte[]> nextRows(int count) throws IOException {
    if (!started) {
      started = true;
      more = scanner.seekTo();
    }
    List<byte[]> rows = new ArrayList<>();
    while (more && rows.size() < count) {
      byte[] row = CellUtil.cloneRow(scanner.getCell());
      rows.add(row);
      while (more && CellUtil.matchingRows(scanner.getCell(), row)) {
        more = scanner.next();
        cellsRead++;
      }
      scanner.shipped();
    }
    return rows;
  }

  @Override
  public void close() throws IOException {
    try (files;
        reader) {
      scanner.close();
    }
  }
}
