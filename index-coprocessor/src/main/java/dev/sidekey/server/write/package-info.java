/**
 * Keeps entries in step with data: {@link dev.sidekey.server.write.Writer} joins each mini-batch.
 */
@Internal
@NullMarked
package dev.sidekey.server.write;

import dev.sidekey.schema.Internal;
import org.jspecify.annotations.NullMarked;
