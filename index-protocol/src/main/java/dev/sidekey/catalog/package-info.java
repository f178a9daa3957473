/** What Sidekey keeps in a table's descriptor, where snapshots carry it along. */
@Internal
@NullMarked
package dev.sidekey.catalog;

import dev.sidekey.schema.Internal;
import org.jspecify.annotations.NullMarked;
