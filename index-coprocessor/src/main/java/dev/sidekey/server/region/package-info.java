/**
 * What a region knows of its indexes, and how that survives splits, merges, restores and crashes.
 * Start at {@link dev.sidekey.server.region.IndexedRegion}.
 */
@Internal
@NullMarked
package dev.sidekey.server.region;

import dev.sidekey.schema.Internal;
import org.jspecify.annotations.NullMarked;
