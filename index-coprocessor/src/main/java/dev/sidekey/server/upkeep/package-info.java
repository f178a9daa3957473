/**
 * Work that no client waits for: building, settling marks, packing; and bulk loads' preparation.
 */
@Internal
@NullMarked
package dev.sidekey.server.upkeep;

import dev.sidekey.schema.Internal;
import org.jspecify.annotations.NullMarked;
