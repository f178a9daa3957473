/** Changes table descriptors, one client at a time, and looks at servers and rows beforehand. */
@Internal
@NullMarked
package dev.sidekey.client.admin;

import dev.sidekey.schema.Internal;
import org.jspecify.annotations.NullMarked;
