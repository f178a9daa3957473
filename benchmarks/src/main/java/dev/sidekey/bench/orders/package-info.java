/** The generated orders, the questions asked of them, and the true answers. */
@NullMarked
package dev.sidekey.bench.orders;

import org.jspecify.annotations.NullMarked;
