/** The contestants: each way to store the orders and to find them. */
@NullMarked
package dev.sidekey.bench.systems;

import org.jspecify.annotations.NullMarked;
