/**
 * Runs queries. A {@link dev.sidekey.server.query.RegionReader} finds one region's matches at one
 * snapshot; the classes around it turn those into pages, sorted pages and aggregates.
 */
@Internal
@NullMarked
package dev.sidekey.server.query;

import dev.sidekey.schema.Internal;
import org.jspecify.annotations.NullMarked;
