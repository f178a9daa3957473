/** Finds the cluster that a command means, and what its tables know about their columns. */
@NullMarked
package dev.sidekey.cli.cluster;

import org.jspecify.annotations.NullMarked;
