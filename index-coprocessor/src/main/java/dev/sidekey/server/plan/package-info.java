/**
 * Plain functions from a condition and a table's indexes to ways of finding the rows. {@link
 * dev.sidekey.server.plan.Planner} lists them, and {@link dev.sidekey.server.plan.Chooser} picks
 * among them by what they would read in one region.
 */
@Internal
@NullMarked
package dev.sidekey.server.plan;

import dev.sidekey.schema.Internal;
import org.jspecify.annotations.NullMarked;
