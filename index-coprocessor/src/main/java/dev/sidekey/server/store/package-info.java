/**
 * Entries as cells of the index family: where they lie ({@link dev.sidekey.server.store.Slot}), how
 * they are read ({@link dev.sidekey.server.store.IndexCursor}), and how compactions pack them.
 */
@Internal
@NullMarked
package dev.sidekey.server.store;

import dev.sidekey.schema.Internal;
import org.jspecify.annotations.NullMarked;
