package dev.sidekey.it;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Starts one cluster for all test classes; JUnit closes it after the last. */
final class ClusterExtension implements ParameterResolver, AfterEachCallback, AfterAllCallback {
  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == Cluster.class;
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return cluster(context);
  }

  @Override
  public void afterEach(ExtensionContext context) throws Exception {
    assertThat(cluster(context).servers().replaceLost())
        .as("servers that aborted; see target/cluster.log")
        .isEmpty();
  }

  @Override
  public void afterAll(ExtensionContext context) throws Exception {
    if (context.getEnclosingTestClasses().isEmpty()) {
      cluster(context).dropTables();
      afterEach(context);
    }
  }

  private static Cluster cluster(ExtensionContext context) {
    return context
        .getRoot()
        .getStore(ExtensionContext.Namespace.GLOBAL)
        .computeIfAbsent(Cluster.class, _ -> start(), Cluster.class);
  }

  private static Cluster start() {
    try {
      return Cluster.start();
    } catch (Exception e) {
      throw new IllegalStateException("The cluster did not start; see target/cluster.log", e);
    }
  }
}
