package dev.sidekey.cli.cluster;

import dev.sidekey.client.Sidekey;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.EnumSet;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.ClusterMetrics;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;

/** An open connection to a cluster that has answered. */
public final class Session implements Closeable {
  /** HBase would retry for minutes. This leaves time to start and to exit within ten seconds. */
  private static final int PATIENCE_SECONDS = 7;

  private final Connection connection;
  private final Admin admin;
  private final Sidekey sidekey;
  private final String name;
  private final Closeable owned;

  private Session(
      Connection connection, Admin admin, Sidekey sidekey, String name, Closeable owned) {
    this.connection = connection;
    this.admin = admin;
    this.sidekey = sidekey;
    this.name = name;
    this.owned = owned;
  }

  /** Connects to the cluster called {@code name}. {@code host} is closed after the connection. */
  public static Session open(Configuration settings, String name, Closeable host)
      throws IOException {
    try {
      Connection connection = promptly(name, () -> answering(settings));
      Admin admin = connection.getAdmin();
      return new Session(
          connection,
          admin,
          Sidekey.on(connection),
          name,
          () -> IOUtils.close(admin, connection, host));
    } catch (IOException e) {
      IOUtils.closeQuietly(host, e::addSuppressed);
      throw e;
    }
  }

  /** The same connection, if the cluster still answers. Closing the result leaves it open. */
  public Session borrow() throws IOException {
    promptly(() -> ping(admin));
    return new Session(connection, admin, sidekey, name, () -> {});
  }

  /** Makes a short call, and gives up on a cluster that is silent. */
  public <T> T promptly(Callable<T> call) throws IOException {
    return promptly(name, call);
  }

  public Connection connection() {
    return connection;
  }

  public Admin admin() {
    return admin;
  }

  public Sidekey sidekey() {
    return sidekey;
  }

  @Override
  public void close() throws IOException {
    owned.close();
  }

  private static <T> T promptly(String name, Callable<T> call) throws IOException {
    FutureTask<T> attempt = new FutureTask<>(call);
    Thread.ofPlatform().daemon().name("sidekey-connect").start(attempt);
    try {
      return attempt.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
    } catch (TimeoutException e) {
      throw new IOException(
          "Cannot reach %s: no answer in %d s. Is it running?".formatted(name, PATIENCE_SECONDS),
          e);
    } catch (ExecutionException e) {
      throw new IOException(
          "Cannot reach " + name + ": " + Objects.requireNonNullElse(e.getCause(), e).getMessage(),
          e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while connecting to " + name);
    } finally {
      attempt.cancel(true);
    }
  }

  private static ClusterMetrics ping(Admin admin) throws IOException {
    return admin.getClusterMetrics(EnumSet.of(ClusterMetrics.Option.CLUSTER_ID));
  }

  private static Connection answering(Configuration settings) throws IOException {
    Connection connection = ConnectionFactory.createConnection(settings);
    try (Admin admin = connection.getAdmin()) {
      ping(admin);
      return connection;
    } catch (IOException | RuntimeException e) {
      connection.close();
      throw e;
    }
  }
}
