package dev.sidekey.bench.systems;

import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** A JDBC connection for each thread, with its prepared statements kept for reuse. */
final class PhoenixSessions implements AutoCloseable {
  private final String url;
  private final Map<Thread, Session> sessions = new ConcurrentHashMap<>();

  private record Session(
      java.sql.Connection connection, Map<String, PreparedStatement> statements) {}

  PhoenixSessions(int zooKeeperPort) {
    url = "jdbc:phoenix+zk:127.0.0.1\\:" + zooKeeperPort;
  }

  PreparedStatement prepared(String sql) throws SQLException {
    Session session = sessions.get(Thread.currentThread());
    if (session == null) {
      session = new Session(DriverManager.getConnection(url, settings()), new HashMap<>());
      sessions.put(Thread.currentThread(), session);
    }
    PreparedStatement statement = session.statements.get(sql);
    if (statement == null) {
      statement = session.connection.prepareStatement(sql);
      session.statements.put(sql, statement);
    }
    return statement;
  }

  private static Properties settings() {
    Properties settings = new Properties();
    settings.setProperty("phoenix.mutate.batchSize", "1000");
    // A build would sleep for the sake of other writers, and there are none.
    settings.setProperty("phoenix.index.population.wait.time", "0");
    // Building an index is one statement.
    Stream.of("phoenix.query.timeoutMs", "hbase.rpc.timeout", "hbase.client.scanner.timeout.period")
        .forEach(key -> settings.setProperty(key, Long.toString(Duration.ofHours(2).toMillis())));
    return settings;
  }

  @Override
  public void close() throws SQLException {
    for (Session session : sessions.values()) {
      session.connection.close();
    }
  }
}
