package dev.sidekey.client;

import java.util.List;
import org.apache.hadoop.hbase.client.Result;

/**
 * Some rows of a query.
 *
 * @param token URL-safe text for {@link QueryBuilder#after}; it survives splits, moves and restarts
 * @param hasMore whether rows followed this page when it was read
 */
public record Page(List<Result> rows, String token, boolean hasMore) {}
