/** Runs queries and merges the servers' answers, for both kinds of connection. */
@Internal
@NullMarked
package dev.sidekey.client.query;

import dev.sidekey.schema.Internal;
import org.jspecify.annotations.NullMarked;
