/** Runs HBase's own test classes, each in a forked JVM, with Sidekey attached to their tables. */
@NullMarked
package dev.sidekey.suite;

import org.jspecify.annotations.NullMarked;
