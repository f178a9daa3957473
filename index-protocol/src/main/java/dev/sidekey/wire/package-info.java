/** The messages between clients and servers, and their mapping to the schema's types. */
@Internal
@NullMarked
package dev.sidekey.wire;

import dev.sidekey.schema.Internal;
import org.jspecify.annotations.NullMarked;
