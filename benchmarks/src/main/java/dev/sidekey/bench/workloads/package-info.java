/** What is measured. */
@NullMarked
package dev.sidekey.bench.workloads;

import org.jspecify.annotations.NullMarked;
