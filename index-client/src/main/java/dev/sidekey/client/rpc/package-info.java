/** Reaches the Endpoint: one call per server, asking again for whatever has moved. */
@Internal
@NullMarked
package dev.sidekey.client.rpc;

import dev.sidekey.schema.Internal;
import org.jspecify.annotations.NullMarked;
