package dev.sidekey.schema;

import java.lang.annotation.Documented;

/**
 * Public only so that Sidekey's own modules can reach it. It may change in any release. On a
 * package or a type, this holds for everything inside.
 */
@Documented
public @interface Internal {}
