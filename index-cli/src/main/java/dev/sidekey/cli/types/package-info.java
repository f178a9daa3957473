/** Finds the types of a file's columns, and turns its fields into cells without loss. */
@NullMarked
package dev.sidekey.cli.types;

import org.jspecify.annotations.NullMarked;
