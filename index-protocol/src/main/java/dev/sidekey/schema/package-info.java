/**
 * The public vocabulary: typed {@link dev.sidekey.schema.Column}s, the {@link
 * dev.sidekey.schema.Condition}s and {@link dev.sidekey.schema.Index}es made of them, and {@link
 * dev.sidekey.schema.KeyLayout}s. All are immutable. Members marked {@link
 * dev.sidekey.schema.Internal} are not for applications.
 */
@NullMarked
package dev.sidekey.schema;

import org.jspecify.annotations.NullMarked;
