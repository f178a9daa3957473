/** Byte strings whose unsigned order is the order of the values they stand for. */
@Internal
@NullMarked
package dev.sidekey.bytes;

import dev.sidekey.schema.Internal;
import org.jspecify.annotations.NullMarked;
