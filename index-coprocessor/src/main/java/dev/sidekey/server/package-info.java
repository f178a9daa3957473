/**
 * The classes that a table's descriptor names. They only hand HBase's hooks on to the packages
 * below, all of which are internal.
 */
@Internal
@NullMarked
package dev.sidekey.server;

import dev.sidekey.schema.Internal;
import org.jspecify.annotations.NullMarked;
