/** Writes a checked file into a table. */
@NullMarked
package dev.sidekey.cli.load;

import org.jspecify.annotations.NullMarked;
