/** Conditions written as SQL {@code WHERE} clauses; see {@link dev.sidekey.sql.WhereClause}. */
@NullMarked
package dev.sidekey.sql;

import org.jspecify.annotations.NullMarked;
