/** Turns rows into tables, CSV and JSON in which stored text stays text. */
@NullMarked
package dev.sidekey.cli.output;

import org.jspecify.annotations.NullMarked;
