package dev.sidekey.embedded;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ExtensionContext.Store;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Does what {@link HBaseTest} promises, with only such methods as JUnit 5 has too. */
final class HBaseExtension
    implements ParameterResolver,
        BeforeAllCallback,
        BeforeEachCallback,
        AfterEachCallback,
        AfterAllCallback {
  private static final Namespace OURS = Namespace.create(HBaseExtension.class);

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    Class<?> type = parameter.getParameter().getType();
    return type == Connection.class || type == Configuration.class;
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    Connection connection = hbase(context).connection();
    return parameter.getParameter().getType() == Connection.class
        ? connection
        : new Configuration(connection.getConfiguration());
  }

  @Override
  public void beforeAll(ExtensionContext context) throws IOException {
    // A class within another keeps the tables of the outer one.
    boolean nested = context.getParent().flatMap(ExtensionContext::getTestClass).isPresent();
    TemporaryHBase hbase = hbase(context);
    keep(context, nested ? hbase.tables() : new TableName[0]);
  }

  @Override
  public void beforeEach(ExtensionContext context) throws IOException {
    keep(context, hbase(context).tables());
  }

  @Override
  public void afterEach(ExtensionContext context) throws IOException {
    dropNewTables(context);
  }

  @Override
  public void afterAll(ExtensionContext context) throws IOException {
    dropNewTables(context);
  }

  private static void keep(ExtensionContext context, TableName[] tables) {
    context.getStore(OURS).put(context.getUniqueId(), tables);
  }

  private static void dropNewTables(ExtensionContext context) throws IOException {
    TableName[] kept = context.getStore(OURS).get(context.getUniqueId(), TableName[].class);
    if (kept != null) {
      hbase(context).dropTablesBut(List.of(kept));
    }
  }

  /** The store also remembers a failure to start, so that each later class fails at once. */
  @SuppressWarnings("deprecation")
  private static TemporaryHBase hbase(ExtensionContext context) {
    Store run = context.getRoot().getStore(OURS);
    return requireNonNull(
        run.getOrComputeIfAbsent(TemporaryHBase.class, key -> start(), TemporaryHBase.class));
  }

  private static TemporaryHBase start() {
    try {
      return new TemporaryHBase();
    } catch (IOException e) {
      throw new UncheckedIOException("HBase did not start: " + e.getMessage(), e);
    }
  }
}
