/** HBase's Table and BufferedMutator under the application's keys, whatever the key layout. */
@Internal
@NullMarked
package dev.sidekey.client.table;

import dev.sidekey.schema.Internal;
import org.jspecify.annotations.NullMarked;
