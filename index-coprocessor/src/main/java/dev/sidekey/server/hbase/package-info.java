/**
 * The adapter: every use of HBase's private API is in this package, and nothing about indexes is.
 */
@Internal
@NullMarked
package dev.sidekey.server.hbase;

import dev.sidekey.schema.Internal;
import org.jspecify.annotations.NullMarked;
