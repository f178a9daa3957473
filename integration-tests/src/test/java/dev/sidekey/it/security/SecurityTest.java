package dev.sidekey.it.security;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.platform.commons.support.ReflectionSupport;

/**
 * Runs a test class on the shared {@link SecuredCluster}, which its constructor may take. Kerberos
 * is on for the whole JVM from then on, so the build runs these classes in one of their own.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Tag("kerberos")
@ExtendWith(SecurityTest.Extension.class)
@interface SecurityTest {
  final class Extension implements ParameterResolver, AfterEachCallback {
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
      return parameter.getParameter().getType() == SecuredCluster.class;
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
      return secured(context);
    }

    @Override
    public void afterEach(ExtensionContext context) throws Exception {
      assertThat(secured(context).cluster().servers().replaceLost())
          .as("servers that aborted; see target/secured-cluster.log")
          .isEmpty();
    }

    private static SecuredCluster secured(ExtensionContext context) {
      return context
          .getRoot()
          .getStore(ExtensionContext.Namespace.GLOBAL)
          .computeIfAbsent(
              SecuredCluster.class, ReflectionSupport::newInstance, SecuredCluster.class);
    }
  }
}
