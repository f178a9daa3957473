/** The interactive prompt: its words, history and completion. */
@NullMarked
package dev.sidekey.cli.shell;

import org.jspecify.annotations.NullMarked;
