/** What every Endpoint call needs: its regions, its time, and threads to share the work. */
@Internal
@NullMarked
package dev.sidekey.server.call;

import dev.sidekey.schema.Internal;
import org.jspecify.annotations.NullMarked;
