/** Generated orders, and the queries that the demo times on them. */
@NullMarked
package dev.sidekey.cli.demo;

import org.jspecify.annotations.NullMarked;
