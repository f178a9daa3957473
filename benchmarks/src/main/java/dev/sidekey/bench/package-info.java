/** The benchmark. {@code benchmarks/run} starts it, and docs/performance.md holds its figures. */
@NullMarked
package dev.sidekey.bench;

import org.jspecify.annotations.NullMarked;
