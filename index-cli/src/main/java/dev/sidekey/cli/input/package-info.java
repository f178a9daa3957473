/** Reads CSV, TSV and JSON Lines as rows of text, in bounded memory. */
@NullMarked
package dev.sidekey.cli.input;

import org.jspecify.annotations.NullMarked;
