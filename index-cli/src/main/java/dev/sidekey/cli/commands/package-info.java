/** One class for each command: its options, and what it prints. */
@NullMarked
package dev.sidekey.cli.commands;

import org.jspecify.annotations.NullMarked;
