/** The operator's calls: status, verification, rebuilding, and the lease on changing indexes. */
@Internal
@NullMarked
package dev.sidekey.server.admin;

import dev.sidekey.schema.Internal;
import org.jspecify.annotations.NullMarked;
