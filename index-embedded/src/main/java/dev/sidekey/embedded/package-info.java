/**
 * A whole HBase inside this process. A JUnit test gets one from {@link
 * dev.sidekey.embedded.HBaseTest}, and other code from {@link dev.sidekey.embedded.EmbeddedHBase}.
 */
@NullMarked
package dev.sidekey.embedded;

import org.jspecify.annotations.NullMarked;
