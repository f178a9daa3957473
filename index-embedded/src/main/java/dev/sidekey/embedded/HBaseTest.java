package dev.sidekey.embedded;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.ResourceLock;

/**
 * Runs a JUnit test class against a real HBase with Sidekey. Its constructor and methods may take a
 * shared {@link org.apache.hadoop.hbase.client.Connection}, which they must not close, or the
 * {@link org.apache.hadoop.conf.Configuration} with which to open their own.
 *
 * <pre>
 * &#64;HBaseTest
 * class OrdersTest {
 *   &#64;Test
 *   void findsOrders(Connection connection) { Sidekey sidekey = Sidekey.on(connection); ... }
 * }</pre>
 *
 * <p>One HBase serves the whole run, and one class at a time. A table created in a test or in a
 * {@code BeforeEach} method is dropped after that test, and any other after the class.
 */
@Documented
@Inherited
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(HBaseExtension.class)
@ResourceLock("dev.sidekey.embedded.HBaseTest")
public @interface HBaseTest {}
