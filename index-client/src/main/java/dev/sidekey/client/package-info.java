/**
 * The public client. Start at {@link dev.sidekey.client.Sidekey}, or at {@link
 * dev.sidekey.client.AsyncSidekey} for queries that do not block. The packages below this one are
 * internal.
 */
@NullMarked
package dev.sidekey.client;

import org.jspecify.annotations.NullMarked;
