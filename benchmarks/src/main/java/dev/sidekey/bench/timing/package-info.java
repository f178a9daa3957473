/** Measuring latencies and rates, and reporting them. */
@NullMarked
package dev.sidekey.bench.timing;

import org.jspecify.annotations.NullMarked;
