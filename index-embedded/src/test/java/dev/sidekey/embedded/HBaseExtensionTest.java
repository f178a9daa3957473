package dev.sidekey.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Events;

/** Runs test classes as an application would write them, and looks at how they fared. */
class HBaseExtensionTest {
  private static final List<Path> EARLIER = directories();
  private static final Set<Path> DIRECTORIES = ConcurrentHashMap.newKeySet();

  @Test
  void classesShareOneHBaseButNoTablesEvenWhenRunInParallel() {
    Events events =
        EngineTestKit.engine("junit-jupiter")
            .configurationParameter("junit.jupiter.execution.parallel.enabled", "true")
            .configurationParameter("junit.jupiter.execution.parallel.mode.default", "concurrent")
            .selectors(selectClass(First.class), selectClass(Second.class))
            .execute()
            .allEvents();

    assertThat(events.failed().list()).isEmpty();
    assertThat(events.succeeded().filter(event -> event.getTestDescriptor().isTest())).hasSize(5);
    assertThat(DIRECTORIES).singleElement().satisfies(path -> assertThat(path).doesNotExist());
  }

  @HBaseTest
  abstract static class Application {
    @BeforeAll
    static void createForTheClass(Connection connection) throws IOException {
      assertThat(create(connection, "shared")).containsExactly("shared");
    }

    @RepeatedTest(2)
    void createForOneTest(Configuration settings) throws IOException {
      try (Connection own = ConnectionFactory.createConnection(settings);
          Admin admin = own.getAdmin()) {
        assertThat(create(own, "own")).containsExactly("own", "shared");
        admin.disableTable(TableName.valueOf("own"));
        DIRECTORIES.addAll(newDirectories());
      }
    }
  }

  static class First extends Application {}

  static class Second extends Application {
    @Nested
    class Inner {
      @Test
      void seesTheOuterTable(Connection connection) throws IOException {
        assertThat(create(connection, "inner")).containsExactly("inner", "shared");
      }
    }
  }

  /** Those that were not there when this class was loaded. */
  private static List<Path> newDirectories() {
    return directories().stream().filter(path -> !EARLIER.contains(path)).toList();
  }

  private static List<Path> directories() {
    File temporary = new File(System.getProperty("java.io.tmpdir"));
    return Arrays.stream(temporary.listFiles((parent, name) -> name.startsWith("sidekey-test")))
        .map(File::toPath)
        .toList();
  }

  /** Returns all tables. */
  private static List<String> create(Connection connection, String table) throws IOException {
    try (Admin admin = connection.getAdmin()) {
      admin.createTable(
          TableDescriptorBuilder.newBuilder(TableName.valueOf(table))
              .setColumnFamily(ColumnFamilyDescriptorBuilder.of("d"))
              .build());
      return Arrays.stream(admin.listTableNames()).map(TableName::toString).toList();
    }
  }
}
