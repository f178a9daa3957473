/**
 * The decisions of indexing, as plain functions: which version of a column is visible and for how
 * long ({@link dev.sidekey.server.entry.VersionRules}), and which entries a row then has ({@link
 * dev.sidekey.server.entry.IndexFormat}).
 */
@Internal
@NullMarked
package dev.sidekey.server.entry;

import dev.sidekey.schema.Internal;
import org.jspecify.annotations.NullMarked;
