/** The entry point of the sidekey command. */
@NullMarked
package dev.sidekey.cli;

import org.jspecify.annotations.NullMarked;
