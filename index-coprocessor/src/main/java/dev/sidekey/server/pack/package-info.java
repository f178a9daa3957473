/** Many sorted entries in one cell; {@link dev.sidekey.server.pack.Pack} documents the bytes. */
@Internal
@NullMarked
package dev.sidekey.server.pack;

import dev.sidekey.schema.Internal;
import org.jspecify.annotations.NullMarked;
