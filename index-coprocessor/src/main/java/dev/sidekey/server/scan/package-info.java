/**
 * Speeds up plain scans whose filters an index serves; see {@link
 * dev.sidekey.server.scan.ScanShortcut}.
 */
@Internal
@NullMarked
package dev.sidekey.server.scan;

import dev.sidekey.schema.Internal;
import org.jspecify.annotations.NullMarked;
