package dev.sidekey.embedded;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The HBase of a test run, and a connection to it. Closing it deletes its files. */
@SuppressWarnings("deprecation") // before 5.13, JUnit closes only a CloseableResource
final class TemporaryHBase implements AutoCloseable, ExtensionContext.Store.CloseableResource {
  private final Deque<Closeable> opened = new ArrayDeque<>();
  private final Connection connection;

  TemporaryHBase() throws IOException {
    Path directory = Files.createTempDirectory("sidekey-test");
    opened.push(() -> FileUtils.deleteDirectory(directory.toFile()));
    try {
      EmbeddedHBase hbase = EmbeddedHBase.start(directory, 0, 1, impatient());
      opened.push(hbase::close);
      connection = ConnectionFactory.createConnection(hbase.configuration());
      opened.push(connection);
    } catch (IOException | RuntimeException e) {
      IOUtils.closeQuietly(this::close, e::addSuppressed);
      throw e;
    }
  }

  /** Clients poll for a table's creation or removal at multiples of this pause. */
  private static Configuration impatient() {
    Configuration settings = new Configuration(false);
    settings.setInt(HConstants.HBASE_CLIENT_PAUSE, 10);
    settings.setInt(HConstants.HBASE_CLIENT_RETRIES_NUMBER, 40);
    return settings;
  }

  Connection connection() {
    if (connection.isClosed()) {
      throw new IllegalStateException(
          "A test has closed the shared Connection. Code that closes its connection can open"
              + " one from a Configuration parameter");
    }
    return connection;
  }

  TableName[] tables() throws IOException {
    try (Admin admin = connection().getAdmin()) {
      return admin.listTableNames();
    }
  }

  void dropTablesBut(Collection<TableName> kept) throws IOException {
    try (Admin admin = connection().getAdmin()) {
      for (TableName table : admin.listTableNames()) {
        if (!kept.contains(table)) {
          if (admin.isTableEnabled(table)) {
            admin.disableTable(table);
          }
          admin.deleteTable(table);
        }
      }
    }
  }

  @Override
  public void close() throws IOException {
    EmbeddedHBase.closeAll(opened);
  }
}
